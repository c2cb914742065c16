package dev.belfry.sql.syntax;

import static java.util.stream.Collectors.joining;

import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.NewRelation.Lifetime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Parses the statements that make and fill views, each after the words that name it. */
record ViewParser(Grammar grammar, TokenStream in) {
  ViewParser(Grammar grammar) {
    this(grammar, grammar.in);
  }

  Statement create(Lifetime lifetime, boolean orReplace, boolean recursive) {
    if (lifetime == Lifetime.UNLOGGED) {
      throw in.failure(SqlError.SYNTAX, "a view has no rows of its own, so it cannot be UNLOGGED");
    }
    QualifiedName name = QualifiedName.read(in);
    List<String> columns = recursive ? in.parenthesized(in::name) : in.optionalNames();
    Map<String, String> options =
        in.accept("with") ? StorageOptions.read(in) : new LinkedHashMap<>();
    String query = query();
    if (in.accept("with")) {
      options.put("check_option", in.accept("local") ? "local" : "cascaded");
      in.accept("cascaded");
      in.expect("check", "option");
    }
    if (recursive) {
      String own = Names.spelled(name.name());
      String list = columns.stream().map(Names::spelled).collect(joining(", "));
      query =
          "WITH RECURSIVE %s(%s) AS (%s) SELECT %s FROM %s".formatted(own, list, query, list, own);
    }
    return new ObjectStatement.CreateView(
        new NewRelation(name, false, lifetime), orReplace, columns, query, options);
  }

  Statement createMaterialized() {
    NewRelation relation = NewRelation.read(in, Lifetime.PERMANENT);
    List<String> columns = in.optionalNames();
    return new ObjectStatement.CreateMaterializedView(
        new TableParser(grammar).storage(relation), columns, query(), grammar.tablesAs.withData());
  }

  Statement refresh() {
    in.expect("materialized", "view");
    boolean concurrently = in.accept("concurrently");
    return new ObjectStatement.Refresh(
        QualifiedName.read(in), concurrently, grammar.tablesAs.withData());
  }

  private String query() {
    in.expect("as");
    int start = in.peek().start();
    var unused = grammar.queries.query();
    return in.textFrom(start);
  }
}
