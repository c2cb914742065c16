package dev.belfry.sql.syntax;

import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.Query.Order;
import dev.belfry.sql.syntax.Statement.Addition;
import dev.belfry.sql.syntax.Statement.ColumnSpec;
import dev.belfry.sql.syntax.Statement.KeySpec;
import dev.belfry.sql.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses CREATE, ALTER, DROP and TRUNCATE, each after its first word. */
final class DefinitionParser {
  private static final Map<String, String> SERIALS = Map.of(
      "smallserial", "int2",
      "serial2", "int2",
      "serial", "int4",
      "serial4", "int4",
      "bigserial", "int8",
      "serial8", "int8");
  private static final Set<String> OTHER_OBJECTS = TokenStream.words("""
          aggregate cast collation database domain event extension foreign global group
          index language local materialized operator or owned policy publication rule
          schema sequence server statistics subscription tablespace temp temporary trigger type
          unlogged view""");
  private static final Set<String> OTHER_CONSTRAINTS =
      TokenStream.words("check references foreign exclude deferrable initially collate like");
  private static final Set<String> KEY_STARTS =
      TokenStream.words("constraint primary unique check foreign like");

  private static final Pattern STORAGE_OPTION = Pattern.compile(
      "fillfactor|deduplicate_items|parallel_workers|toast_tuple_target|(log_)?(auto)?vacuum_\\w+");

  private final Grammar grammar;
  private final TokenStream in;
  private final TableAsParser tablesAs;
  private final ExpressionParser expressions;
  private final QueryParser queries;

  DefinitionParser(Grammar grammar) {
    this.grammar = grammar;
    this.in = grammar.in;
    this.tablesAs = grammar.tablesAs;
    this.expressions = grammar.expressions;
    this.queries = grammar.queries;
  }

  Statement create() {
    if (RoutineParser.startsAt(in, in.at("or", "replace") ? 2 : 0)) {
      return new Statement.DefineRoutine(new RoutineParser(grammar).create());
    }
    if (in.accept("table")) {
      return createTable();
    }
    if (in.accept("channel")) {
      return new ChannelParser(in).create();
    }
    if (in.accept("type")) {
      return new Statement.DefineType(new TypeStatementParser(in).createType());
    }
    if (in.accept("extension")) {
      return new Statement.DefineType(new TypeStatementParser(in).createExtension());
    }
    if (in.at("unique") || in.at("index")) {
      return createIndex();
    }
    if (in.accept("database")) {
      String name = in.name();
      if (!in.atStatementEnd()) {
        throw in.unsupported("CREATE DATABASE with options");
      }
      return new Statement.CreateDatabase(name);
    }
    return user("CREATE", true);
  }

  Statement alter() {
    if (RoutineParser.startsAt(in, 0)) {
      return new Statement.DefineRoutine(new RoutineParser(grammar).alter());
    }
    if (in.accept("channel")) {
      return new ChannelParser(in).alter();
    }
    if (in.accept("type")) {
      return new Statement.DefineType(new TypeStatementParser(in).alterType());
    }
    if (!in.accept("table")) {
      return user("ALTER", false);
    }
    in.refuse(Set.of("if"), "ALTER TABLE");
    in.accept("only");
    String name = in.objectName();
    List<Addition> additions = new ArrayList<>();
    do {
      if (in.at(Kind.WORD) && !in.at("add")) {
        in.refuse(Set.of(in.peek().value()), "ALTER TABLE");
      }
      in.expect("add");
      in.accept("column");
      Addition addition =
          new Addition(in.accept("if", "not", "exists"), new ArrayList<>(), new ArrayList<>());
      element(addition.columns(), addition.keys());
      additions.add(addition);
    } while (in.accept(","));
    return new Statement.AddToTable(name, additions);
  }

  Statement drop() {
    if (RoutineParser.startsAt(in, 0)) {
      return new Statement.DefineRoutine(new RoutineParser(grammar).drop());
    }
    if (in.accept("database")) {
      boolean ifExists = in.accept("if", "exists");
      return new Statement.DropDatabase(in.name(), ifExists);
    }
    if (in.accept("user") || in.accept("role")) {
      boolean ifExists = in.accept("if", "exists");
      return new Statement.DropUser(in.name(), ifExists);
    }
    if (in.accept("channel")) {
      return new ChannelParser(in).drop();
    }
    if (in.accept("subscription")) {
      return new ChannelParser(in).dropSubscription();
    }
    if (in.accept("type")) {
      return new Statement.DefineType(new TypeStatementParser(in).dropTypes());
    }
    if (in.accept("extension")) {
      return new Statement.DefineType(new TypeStatementParser(in).dropExtensions());
    }
    boolean isTable = in.accept("table");
    if (!isTable && !in.accept("index")) {
      in.refuse(OTHER_OBJECTS, "DROP");
      throw in.unexpected();
    }
    in.refuse(Set.of("concurrently"), "DROP INDEX");
    boolean ifExists = in.accept("if", "exists");
    return new Statement.Drop(isTable, ifExists, in.commaList(in::objectName), cascades());
  }

  Statement truncate() {
    in.accept("table");
    List<String> tables = in.commaList(in::objectName);
    var unused = cascades(); // No other table depends on one.
    in.accept("continue", "identity");
    in.refuse(Set.of("restart"), "TRUNCATE with");
    return new Statement.Truncate(tables);
  }

  private boolean cascades() {
    return !in.accept("restrict") && in.accept("cascade");
  }

  Statement createTable() {
    boolean ifAbsent = in.accept("if", "not", "exists");
    String name = in.objectName();
    in.refuse(Set.of("of", "partition"), "CREATE TABLE");
    if (tablesAs.isAhead()) {
      List<String> names = in.optionalNames();
      skipStorageOptions();
      return tablesAs.create(name, ifAbsent, names);
    }
    List<ColumnSpec> columns = new ArrayList<>();
    List<KeySpec> keys = new ArrayList<>();
    in.expect("(");
    if (!in.at(")")) {
      do {
        element(columns, keys);
      } while (in.accept(","));
    }
    in.expect(")");
    skipStorageOptions();
    in.refuse(Set.of("inherits", "partition", "using", "tablespace"), "CREATE TABLE with");
    return new Statement.CreateTable(name, ifAbsent, columns, keys);
  }

  private void element(List<ColumnSpec> columns, List<KeySpec> keys) {
    if (!in.atOneOf(KEY_STARTS)) {
      columns.add(column(keys));
      return;
    }
    String name = in.accept("constraint") ? in.name() : null;
    in.refuse(OTHER_CONSTRAINTS, "");
    boolean primary = in.accept("primary", "key");
    if (!primary) {
      in.expect("unique");
    }
    in.refuse(Set.of("nulls", "using"), "a key with");
    keys.add(new KeySpec(name, primary, in.parenthesized(in::name)));
    in.refuse(Set.of("deferrable", "initially", "include"), "a key with");
  }

  private ColumnSpec column(List<KeySpec> keys) {
    String name = in.name();
    String serialType = in.at(Kind.WORD) ? SERIALS.get(in.peek().value()) : null;
    boolean serial = serialType != null && in.accept(in.peek().value());
    TypeName type = serialType == null
        ? new TypeParser(in).type()
        : new TypeName(serialType, List.of(), false, in.position());
    boolean notNull = false;
    Expression defaultValue = null;
    while (true) {
      String constraint = in.accept("constraint") ? in.name() : null;
      if (in.accept("not", "null")) {
        notNull = true;
      } else if (in.at("default") || in.at("generated")) {
        if (serial || defaultValue != null) {
          throw in.failure(SqlError.SYNTAX, "column " + SqlError.quote(name) + " has two defaults");
        }
        defaultValue = defaultOrIdentity();
        serial = defaultValue == null;
      } else if (in.at("primary") || in.at("unique")) {
        keys.add(columnKey(constraint, name));
      } else if (!in.accept("null") && !new TypeParser(in).skipCollation()) {
        in.refuse(OTHER_CONSTRAINTS, "");
        return new ColumnSpec(name, type, serial, notNull, defaultValue);
      }
    }
  }

  /** Null for an identity column. */
  private @Nullable Expression defaultOrIdentity() {
    if (in.accept("default")) {
      return expressions.simpleExpression();
    }
    if (!in.accept("generated", "by", "default", "as", "identity") || in.at("(")) {
      throw in.unsupported("GENERATED other than a plain BY DEFAULT AS IDENTITY");
    }
    return null;
  }

  private KeySpec columnKey(@Nullable String constraint, String column) {
    boolean primary = !in.accept("unique");
    if (primary) {
      in.expect("primary", "key");
    }
    in.refuse(Set.of("nulls"), "a key with");
    return new KeySpec(constraint, primary, List.of(column));
  }

  private Statement createIndex() {
    boolean unique = in.accept("unique");
    in.expect("index");
    in.refuse(Set.of("concurrently"), "CREATE INDEX");
    boolean ifAbsent = in.accept("if", "not", "exists");
    String name = ifAbsent || !in.at("on") ? in.name() : null;
    in.expect("on");
    String table = in.objectName();
    if (in.at("using") && !in.accept("using", "btree")) {
      throw in.unsupported("an index method other than btree");
    }
    List<Order> keys = in.parenthesized(this::indexKey);
    List<String> included = in.accept("include") ? in.parenthesized(in::name) : List.of();
    skipStorageOptions();
    in.refuse(Set.of("where", "nulls", "tablespace"), "an index with");
    return new Statement.CreateIndex(name, ifAbsent, unique, table, keys, included);
  }

  private Order indexKey() {
    if (in.at("(") || in.peek(1).is("(")) {
      throw in.unsupported("an index on an expression");
    }
    int position = in.position();
    return queries.order(new Expression.Name(null, in.name(), position));
  }

  /** Options such as {@code fillfactor} tune PostgreSQL's storage and change no result. */
  private void skipStorageOptions() {
    if (in.accept("with")) {
      in.parenthesized(() -> {
        if (!STORAGE_OPTION.matcher(in.peek().value()).matches()) {
          throw in.unsupported("storage option " + SqlError.quote(in.peek().value()));
        }
        String option = in.label();
        return in.accept("=") ? in.take().value() : option;
      });
    }
  }

  private Statement user(String verb, boolean create) {
    boolean mayLogIn = in.at("user") || !create;
    if (!in.accept("user") && !in.accept("role")) {
      in.refuse(OTHER_OBJECTS, verb);
      throw in.unexpected();
    }
    String name = in.name();
    in.accept("with");
    String password = null;
    Boolean admin = null;
    while (in.at(Kind.WORD)) {
      if (in.accept("password") || in.accept("encrypted", "password")) {
        password = in.accept("null") ? "" : in.expect(Kind.STRING);
      } else if (in.at("superuser") || in.at("nosuperuser")) {
        admin = in.take().is("superuser");
      } else if (in.accept("login")) {
        mayLogIn = true;
      } else {
        in.refuse(Set.of(in.peek().value()), verb + " USER with");
      }
    }
    if (!mayLogIn) {
      throw in.unsupported("CREATE ROLE without LOGIN");
    }
    return new Statement.PutUser(name, create, password, admin);
  }
}
