package dev.belfry.sql.syntax;

import com.google.common.base.Ascii;
import dev.belfry.api.LockWait;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.Statement.Assignment;
import dev.belfry.sql.syntax.Statement.Data;
import dev.belfry.sql.syntax.Statement.Insert;
import dev.belfry.sql.syntax.Statement.OnConflict;
import dev.belfry.sql.syntax.Statement.Order;
import dev.belfry.sql.syntax.Statement.QueryTail;
import dev.belfry.sql.syntax.Statement.Select;
import dev.belfry.sql.syntax.Statement.Source;
import dev.belfry.sql.syntax.Statement.TableName;
import dev.belfry.sql.syntax.Statement.Target;
import dev.belfry.sql.syntax.Token.Kind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses the statements that read and write rows. */
final class DataParser {
  private static final Set<String> JOINS =
      TokenStream.words("join inner left right full cross natural");
  private static final Set<String> OTHER_CLAUSES =
      TokenStream.words("union intersect except window into tablesample");
  private static final Set<String> AFTER_TARGETS =
      TokenStream.words("from where order limit union");
  /** All but the first four only choose details of a plan's text, which has its own form here. */
  private static final Set<String> EXPLAIN_OPTIONS = TokenStream.words(
      "analyze analyse format verbose costs settings buffers wal timing summary memory");

  private static final Set<String> COPY_OPTIONS =
      TokenStream.words("format delimiter null header quote escape encoding freeze");
  private static final QueryTail AS_STORED = new QueryTail(List.of(), null, null, null);

  private final TokenStream in;
  private final ExpressionParser expressions;

  DataParser(TokenStream in, ExpressionParser expressions) {
    this.in = in;
    this.expressions = expressions;
  }

  Data data() {
    if (in.accept("insert")) {
      return insert();
    }
    if (in.accept("update")) {
      TableName table = table();
      in.expect("set");
      return new Statement.Update(table, assignments(), whereOfChange(), returning());
    }
    if (in.accept("delete")) {
      in.expect("from");
      return new Statement.Delete(table(), whereOfChange(), returning());
    }
    in.refuse(Set.of("with", "values", "merge"), "");
    return select();
  }

  Data explain() {
    boolean analyze = in.accept("analyze") || in.accept("analyse");
    boolean verbose = in.accept("verbose");
    if (!analyze && !verbose && in.at("(")) {
      Map<String, String> options = options(EXPLAIN_OPTIONS, "EXPLAIN");
      if (!options.getOrDefault("format", "text").equals("text")) {
        throw in.unsupported("EXPLAIN in a format other than TEXT");
      }
      analyze = isOn(options, "analyze") || isOn(options, "analyse");
      verbose = isOn(options, "verbose");
    }
    return new Statement.Explain(data(), analyze, verbose);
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
        ? List.of(new Target(new Expression.Star(null), null))
        : columns.stream()
            .map(name -> new Target(new Expression.Name(null, name), null))
            .toList();
    Source from = new TableName(table, table);
    return new Statement.CopyTo(
        new Select(false, targets, from, null, List.of(), null, AS_STORED), copyOptions("stdout"));
  }

  Order order(Expression expression) {
    in.refuse(Set.of("using"), "ORDER BY with");
    boolean descending = !in.accept("asc") && in.accept("desc");
    boolean nullsFirst = in.accept("nulls", "first") || (!in.accept("nulls", "last") && descending);
    return new Order(expression, descending, nullsFirst);
  }

  private Select select() {
    in.expect("select");
    boolean distinct = !in.accept("all") && in.accept("distinct");
    in.refuse(Set.of("on"), "DISTINCT");
    boolean bare = in.atStatementEnd() || in.atOneOf(AFTER_TARGETS);
    List<Target> targets = bare ? List.of() : in.commaList(this::target);
    Source from = in.accept("from") ? from() : null;
    Expression where = optional("where");
    List<Expression> groupBy =
        in.accept("group", "by") ? in.commaList(expressions::expression) : List.of();
    Expression having = optional("having");
    in.refuse(OTHER_CLAUSES, "");
    return new Select(distinct, targets, from, where, groupBy, having, tail(from));
  }

  private Target target() {
    if (in.accept("*")) {
      return new Target(new Expression.Star(null), null);
    }
    if (in.atName() && in.peek(1).is(".") && in.peek(2).is("*")) {
      String table = in.name();
      in.expect(".", "*");
      return new Target(new Expression.Star(table), null);
    }
    Expression expression = expressions.expression();
    return new Target(
        expression, in.accept("as") ? in.label() : in.atBareAlias() ? in.name() : null);
  }

  private Source from() {
    if (in.at("(") || in.at("lateral")) {
      throw in.unsupported("a subquery");
    }
    if (in.at("pg_catalog", ".") && in.peek(3).is("(")) {
      in.expect("pg_catalog", ".");
    }
    Source from = in.peek(1).is("(") ? function() : table();
    if (in.at(",") || in.atOneOf(JOINS)) {
      throw in.unsupported("a join");
    }
    return from;
  }

  private Source function() {
    Expression.Call call = expressions.call(in.name());
    String alias = in.accept("as") || in.atName() ? in.name() : call.function();
    in.refuse(Set.of("with"), "a function in FROM");
    return new Statement.FunctionRows(call, alias, in.optionalNames());
  }

  private TableName table() {
    in.accept("only");
    String name = in.objectName();
    boolean aliased = in.accept("as") || (in.atName() && !in.at("set"));
    return new TableName(name, aliased ? in.name() : name);
  }

  private QueryTail tail(@Nullable Source from) {
    List<Order> orderBy =
        in.accept("order", "by") ? in.commaList(() -> order(expressions.expression())) : List.of();
    Expression limit = null;
    Expression offset = null;
    LockWait lock = null;
    while (true) {
      if (limit == null && in.accept("limit")) {
        limit = in.accept("all") ? new Expression.Text(null) : expressions.expression();
      } else if (limit == null && (in.accept("fetch", "first") || in.accept("fetch", "next"))) {
        limit = in.at("row") || in.at("rows")
            ? new Expression.Digits("1")
            : expressions.simpleExpression();
        skipRows();
        in.refuse(Set.of("with"), "FETCH");
        in.expect("only");
      } else if (offset == null && in.accept("offset")) {
        offset = expressions.expression();
        skipRows();
      } else if (lock == null && in.accept("for")) {
        lock = lockWait(from);
      } else {
        return new QueryTail(orderBy, limit, offset, lock);
      }
    }
  }

  private void skipRows() {
    if (!in.accept("rows")) {
      in.accept("row");
    }
  }

  private LockWait lockWait(@Nullable Source from) {
    in.refuse(Set.of("share", "key"), "FOR");
    in.accept("no", "key");
    in.expect("update");
    for (String table : in.accept("of") ? in.commaList(in::name) : List.<String>of()) {
      if (from == null || !table.equals(from.alias())) {
        throw in.failure(SqlError.UNKNOWN_TABLE, "FROM has no table " + SqlError.quote(table));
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
    TableName table = new TableName(name, in.accept("as") ? in.name() : name);
    List<String> columns = in.at("(", "select") ? List.of() : in.optionalNames();
    in.refuse(Set.of("overriding", "with"), "INSERT with");
    List<List<Expression>> values = List.of();
    Select query = null;
    if (in.accept("default", "values")) {
      values = List.of(List.of());
    } else if (in.accept("values")) {
      values = in.commaList(() -> in.parenthesized(expressions::expressionOrDefault));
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
      throw in.failure(SqlError.SYNTAX, "ON CONFLICT DO UPDATE needs columns or a constraint");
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
      return new Assignment(column, expressions.expressionOrDefault());
    });
  }

  private @Nullable Expression whereOfChange() {
    if (in.at("from") || in.at("using")) {
      throw in.unsupported("a join");
    }
    if (in.at("where", "current", "of")) {
      throw in.unsupported("WHERE CURRENT OF");
    }
    return optional("where");
  }

  private List<Target> returning() {
    return in.accept("returning") ? in.commaList(this::target) : List.of();
  }

  private @Nullable Expression optional(String keyword) {
    return in.accept(keyword) ? expressions.expression() : null;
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
      throw in.failure(SqlError.SYNTAX, "option " + SqlError.quote(name) + " is on or off");
    }
    return value.matches("(?i)on|true|1");
  }

  private void put(Map<String, String> options, String name, String value) {
    if (options.put(name, value) != null) {
      throw in.failure(SqlError.SYNTAX, "option " + SqlError.quote(name) + " is given twice");
    }
  }
}
