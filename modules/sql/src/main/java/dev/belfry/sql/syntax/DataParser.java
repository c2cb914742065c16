package dev.belfry.sql.syntax;

import com.google.common.base.Ascii;
import dev.belfry.api.LockWait;
import dev.belfry.sql.error.Failure;
import dev.belfry.sql.syntax.Statement.Arrangement;
import dev.belfry.sql.syntax.Statement.Assignment;
import dev.belfry.sql.syntax.Statement.Change;
import dev.belfry.sql.syntax.Statement.Data;
import dev.belfry.sql.syntax.Statement.From;
import dev.belfry.sql.syntax.Statement.Insert;
import dev.belfry.sql.syntax.Statement.OnConflict;
import dev.belfry.sql.syntax.Statement.Order;
import dev.belfry.sql.syntax.Statement.Select;
import dev.belfry.sql.syntax.Statement.Target;
import dev.belfry.sql.syntax.Token.Kind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses the statements that read and write rows. */
final class DataParser {
  private static final Set<String> JOINS = Tokens.words("join inner left right full cross natural");
  private static final Set<String> OTHER_CLAUSES =
      Tokens.words("union intersect except window into tablesample");
  private static final Set<String> AFTER_TARGETS = Tokens.words("from where order limit union");
  /** All but the first three only choose details of a plan's text, which has its own form here. */
  private static final Set<String> EXPLAIN_OPTIONS = Tokens.words(
      "analyze analyse format verbose costs settings buffers wal timing summary memory");

  private static final Set<String> COPY_OPTIONS =
      Tokens.words("format delimiter null header quote escape encoding freeze");
  private static final Arrangement AS_STORED = new Arrangement(List.of(), null, null, null);

  private final Tokens in;
  private final TermParser terms;

  DataParser(Tokens in, TermParser terms) {
    this.in = in;
    this.terms = terms;
  }

  Data data() {
    if (in.accept("insert")) {
      return insert();
    }
    if (in.accept("update")) {
      From table = table();
      in.expect("set");
      return change(table, assignments());
    }
    if (in.accept("delete")) {
      in.expect("from");
      return change(table(), List.of());
    }
    in.refuse(Set.of("with", "values", "merge"), "");
    return select();
  }

  Data explain() {
    boolean analyze = in.accept("analyze") || in.accept("analyse");
    in.accept("verbose");
    if (!analyze && in.at("(")) {
      Map<String, String> options = options(EXPLAIN_OPTIONS, "EXPLAIN");
      if (!options.getOrDefault("format", "text").equals("text")) {
        throw in.unsupported("EXPLAIN in a format other than TEXT");
      }
      analyze = isOn(options, "analyze") || isOn(options, "analyse");
    }
    return new Statement.Explain(data(), analyze);
  }

  Data copy() {
    if (in.accept("(")) {
      Data query = data();
      in.expect(")", "to");
      return new Statement.CopyTo(query, copyOptions("stdout"));
    }
    String table = in.objectName();
    List<String> columns = in.optionalNames();
    if (in.accept("from")) {
      return new Statement.CopyFrom(table, columns, copyOptions("stdin"));
    }
    in.expect("to");
    List<Target> targets = columns.isEmpty()
        ? List.of(new Target(new Term.Star(null), null))
        : columns.stream()
            .map(name -> new Target(new Term.Name(null, name), null))
            .toList();
    From from = new From(table, null, table, null);
    return new Statement.CopyTo(
        new Select(false, targets, from, null, List.of(), null, AS_STORED), copyOptions("stdout"));
  }

  Order order(Term term) {
    in.refuse(Set.of("using"), "ORDER BY with");
    boolean descending = !in.accept("asc") && in.accept("desc");
    boolean nullsFirst = in.accept("nulls", "first") || (!in.accept("nulls", "last") && descending);
    return new Order(term, descending, nullsFirst);
  }

  private Select select() {
    in.expect("select");
    boolean distinct = !in.accept("all") && in.accept("distinct");
    in.refuse(Set.of("on"), "DISTINCT");
    boolean bare = in.atStatementEnd() || in.atOneOf(AFTER_TARGETS);
    List<Target> targets = bare ? List.of() : in.commaList(this::target);
    From from = in.accept("from") ? from() : null;
    Term where = optional("where");
    List<Term> groupBy = in.accept("group", "by") ? in.commaList(terms::term) : List.of();
    Term having = optional("having");
    in.refuse(OTHER_CLAUSES, "");
    return new Select(distinct, targets, from, where, groupBy, having, arrangement(from));
  }

  private Target target() {
    if (in.accept("*")) {
      return new Target(new Term.Star(null), null);
    }
    if (in.atName() && in.peek(1).is(".") && in.peek(2).is("*")) {
      String table = in.name();
      in.expect(".", "*");
      return new Target(new Term.Star(table), null);
    }
    Term term = terms.term();
    return new Target(term, in.accept("as") ? in.label() : in.atBareAlias() ? in.name() : null);
  }

  private From from() {
    if (in.at("(") || in.at("lateral")) {
      throw in.unsupported("a subquery");
    }
    if (in.at("pg_catalog", ".") && in.peek(3).is("(")) {
      in.expect("pg_catalog", ".");
    }
    From from = in.peek(1).is("(") ? function() : table();
    if (in.at(",") || in.atOneOf(JOINS)) {
      throw in.unsupported("a join");
    }
    return from;
  }

  private From function() {
    String name = in.name();
    List<Term> arguments = in.accept("(", ")") ? List.of() : in.parenthesized(terms::term);
    String alias = in.accept("as") || in.atName() ? in.name() : name;
    List<String> columns = in.optionalNames();
    if (columns.size() > 1) {
      throw in.failure(Failure.BAD_COLUMN_REFERENCE, name + " has only one column");
    }
    return new From(name, arguments, alias, columns.isEmpty() ? alias : columns.get(0));
  }

  private From table() {
    in.accept("only");
    String name = in.objectName();
    boolean aliased = in.accept("as") || (in.atName() && !in.at("set"));
    return new From(name, null, aliased ? in.name() : name, null);
  }

  private Arrangement arrangement(@Nullable From from) {
    List<Order> orderBy =
        in.accept("order", "by") ? in.commaList(() -> order(terms.term())) : List.of();
    Term limit = null;
    Term offset = null;
    LockWait lock = null;
    while (true) {
      if (limit == null && in.accept("limit")) {
        limit = in.accept("all") ? new Term.Text(null) : terms.term();
      } else if (limit == null && (in.accept("fetch", "first") || in.accept("fetch", "next"))) {
        limit = in.at("row") || in.at("rows") ? new Term.Digits("1") : terms.simpleTerm();
        skipRows();
        in.refuse(Set.of("with"), "FETCH");
        in.expect("only");
      } else if (offset == null && in.accept("offset")) {
        offset = terms.term();
        skipRows();
      } else if (lock == null && in.accept("for")) {
        lock = lockWait(from);
      } else {
        return new Arrangement(orderBy, limit, offset, lock);
      }
    }
  }

  private void skipRows() {
    if (!in.accept("rows")) {
      in.accept("row");
    }
  }

  private LockWait lockWait(@Nullable From from) {
    in.refuse(Set.of("share", "key"), "FOR");
    in.accept("no", "key");
    in.expect("update");
    for (String table : in.accept("of") ? in.commaList(in::name) : List.<String>of()) {
      if (from == null || !table.equals(from.alias())) {
        throw in.failure(Failure.UNKNOWN_TABLE, "FROM has no table " + Failure.quote(table));
      }
    }
    if (in.accept("skip", "locked")) {
      return LockWait.SKIP_LOCKED;
    }
    return in.accept("nowait") ? LockWait.NOWAIT : LockWait.WAIT;
  }

  private Insert insert() {
    in.expect("into");
    String name = in.objectName();
    From table = new From(name, null, in.accept("as") ? in.name() : name, null);
    List<String> columns = in.at("(", "select") ? List.of() : in.optionalNames();
    in.refuse(Set.of("overriding", "with"), "INSERT with");
    List<List<Term>> values = List.of();
    Select query = null;
    if (in.accept("default", "values")) {
      values = List.of(List.of());
    } else if (in.accept("values")) {
      values = in.commaList(() -> in.parenthesized(terms::termOrDefault));
    } else if (in.accept("(")) {
      query = select();
      in.expect(")");
    } else {
      query = select();
    }
    OnConflict onConflict = in.accept("on", "conflict") ? onConflict() : null;
    return new Insert(table, columns, values, query, onConflict, returning());
  }

  private OnConflict onConflict() {
    String constraint = in.accept("on", "constraint") ? in.name() : null;
    List<String> columns = constraint == null ? in.optionalNames() : List.of();
    in.refuse(Set.of("where"), "a conflict target with");
    in.expect("do");
    if (in.accept("nothing")) {
      return new OnConflict(columns, constraint, List.of(), null);
    }
    if (columns.isEmpty() && constraint == null) {
      throw in.failure(Failure.SYNTAX, "ON CONFLICT DO UPDATE needs columns or a constraint");
    }
    in.expect("update", "set");
    return new OnConflict(columns, constraint, assignments(), optional("where"));
  }

  private List<Assignment> assignments() {
    return in.commaList(() -> {
      if (in.at("(")) {
        throw in.unsupported("assigning to a list of columns");
      }
      String column = in.name();
      in.expect("=");
      return new Assignment(column, terms.termOrDefault());
    });
  }

  private Change change(From table, List<Assignment> assignments) {
    if (in.at("from") || in.at("using")) {
      throw in.unsupported("a join");
    }
    if (in.at("where", "current", "of")) {
      throw in.unsupported("WHERE CURRENT OF");
    }
    return new Change(table, assignments, optional("where"), returning());
  }

  private List<Target> returning() {
    return in.accept("returning") ? in.commaList(this::target) : List.of();
  }

  private @Nullable Term optional(String keyword) {
    return in.accept(keyword) ? terms.term() : null;
  }

  private Map<String, String> copyOptions(String stream) {
    if (in.at(Kind.STRING) || in.at("program")) {
      throw in.unsupported("COPY with a file or program on the server");
    }
    in.expect(stream);
    in.accept("with");
    Map<String, String> options = in.at("(") ? options(COPY_OPTIONS, "COPY") : oldCopyOptions();
    in.refuse(Set.of("where", "force"), "COPY with");
    return options;
  }

  private Map<String, String> oldCopyOptions() {
    Map<String, String> options = new HashMap<>();
    while (true) {
      if (in.at("csv") || in.at("binary")) {
        put(options, "format", in.take().value());
      } else if (in.at("header") || in.at("freeze")) {
        put(options, in.take().value(), "on");
      } else if (in.atOneOf(Set.of("delimiter", "null", "quote", "escape", "encoding"))) {
        String name = in.take().value();
        in.accept("as");
        put(options, name, in.expect(Kind.STRING));
      } else {
        return options;
      }
    }
  }

  /** {@code (name [value], ...)}, where a missing value is "on". */
  Map<String, String> options(Set<String> known, String statement) {
    Map<String, String> options = new HashMap<>();
    in.expect("(");
    do {
      String name = in.label();
      if (!known.contains(name)) {
        throw in.unsupported(statement + " with option " + Ascii.toUpperCase(name));
      }
      if (in.at(Kind.END)) {
        throw in.unexpected();
      }
      put(options, name, in.at(",") || in.at(")") ? "on" : in.take().value());
    } while (in.accept(","));
    in.expect(")");
    return options;
  }

  boolean isOn(Map<String, String> options, String name) {
    String value = options.getOrDefault(name, "off");
    if (!value.matches("(?i)on|true|1|off|false|0")) {
      throw in.failure(Failure.SYNTAX, "option " + Failure.quote(name) + " is on or off");
    }
    return value.matches("(?i)on|true|1");
  }

  private void put(Map<String, String> options, String name, String value) {
    if (options.put(name, value) != null) {
      throw in.failure(Failure.SYNTAX, "option " + Failure.quote(name) + " is given twice");
    }
  }
}
