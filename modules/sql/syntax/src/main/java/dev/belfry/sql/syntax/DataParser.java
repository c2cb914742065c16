package dev.belfry.sql.syntax;

import com.google.common.base.Ascii;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.FromItem.TableName;
import dev.belfry.sql.syntax.Statement.Data;
import dev.belfry.sql.syntax.Token.Kind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Parses EXPLAIN and COPY, and the options of such statements. */
final class DataParser {
  /** All but the first six only choose details of a plan's text, which has its own form here. */
  private static final Set<String> EXPLAIN_OPTIONS = TokenStream.words(
      "analyze analyse format verbose costs summary settings buffers wal timing memory");

  private static final Set<String> COPY_OPTIONS =
      TokenStream.words("format delimiter null header quote escape encoding freeze");
  private final Grammar grammar;
  private final TokenStream in;

  DataParser(Grammar grammar) {
    this.grammar = grammar;
    this.in = grammar.in;
  }

  Statement explain() {
    boolean analyze = in.accept("analyze") || in.accept("analyse");
    boolean verbose = in.accept("verbose");
    boolean hasOptions = !analyze
        && !verbose
        && in.at("(")
        && in.peek(1).kind() == Kind.WORD
        && !in.peek(1).value().matches("select|with|values|table");
    Map<String, String> options = hasOptions ? options(EXPLAIN_OPTIONS, "EXPLAIN") : Map.of();
    String format = Ascii.toLowerCase(options.getOrDefault("format", "text"));
    if (!format.matches("text|json")) {
      throw in.unsupported("EXPLAIN in a format other than TEXT and JSON");
    }
    ExplainOptions chosen = new ExplainOptions(
        analyze || isOn(options, "analyze") || isOn(options, "analyse"),
        verbose || isOn(options, "verbose"),
        !options.containsKey("costs") || isOn(options, "costs"),
        !options.containsKey("summary") || isOn(options, "summary"),
        format.equals("json"));
    return in.accept("execute")
        ? new PreparedParser(grammar).execute(chosen)
        : explanationOf(explained(), chosen);
  }

  private Statement explained() {
    if (in.accept("listen")) {
      return new ChannelParser(in).listen(grammar);
    } else if (in.accept("declare")) {
      return new CursorParser(grammar).declare();
    }
    return in.accept("create", "table")
        ? new TableParser(grammar).create(NewRelation.Lifetime.PERMANENT)
        : grammar.tablesAs.dataStatement();
  }

  private Statement explanationOf(Statement statement, ExplainOptions options) {
    if (statement instanceof Data data) {
      return new Statement.Explain(data, options);
    } else if (statement instanceof Statement.Declare declare) {
      return explanationOf(declare.query(), options);
    } else if (statement instanceof Statement.ListenFor listen) {
      if (options.analyze() || options.json()) {
        throw in.unsupported("EXPLAIN of LISTEN with ANALYZE or FORMAT JSON");
      }
      return new Statement.ListenFor(listen.channel(), listen.query(), true);
    } else if (statement instanceof Statement.Execute execute) {
      return new Statement.Execute(execute.name(), execute.arguments(), options);
    } else if (!(statement instanceof Statement.CreateTableAs)) {
      throw in.unexpected();
    } else if (options.analyze()) {
      throw in.unsupported("EXPLAIN ANALYZE of CREATE TABLE AS");
    }
    return explanationOf(((Statement.CreateTableAs) statement).query(), options);
  }

  Data copy() {
    if (in.at("(")) {
      Data query = grammar.enclosed(grammar.writes::statement);
      in.expect("to");
      return new Statement.CopyTo(query, null, copyOptions("stdout"));
    }
    int position = in.position();
    TableName table = TableName.of(QualifiedName.read(in), position);
    List<String> columns = in.optionalNames();
    if (in.accept("from")) {
      return new Statement.CopyFrom(table, columns, copyOptions("stdin"));
    }
    in.expect("to");
    List<Query.Target> targets = columns.isEmpty()
        ? List.of(new Query.Target(new Expression.Star(null), null))
        : columns.stream()
            .map(name -> new Query.Target(new Expression.Name(null, name, position), null))
            .toList();
    return new Statement.CopyTo(
        new Statement.Select(Query.of(Query.Select.of(targets, table))),
        columns.isEmpty() ? table : null,
        copyOptions("stdout"));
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
