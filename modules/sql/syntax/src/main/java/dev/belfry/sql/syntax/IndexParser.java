package dev.belfry.sql.syntax;

import dev.belfry.sql.syntax.Query.Order;
import java.util.List;
import java.util.Set;

/** Parses CREATE INDEX, after its first word. */
final class IndexParser {
  private final TokenStream in;
  private final QueryParser queries;

  IndexParser(Grammar grammar) {
    this.in = grammar.in;
    this.queries = grammar.queries;
  }

  Statement create() {
    boolean unique = in.accept("unique");
    in.expect("index");
    in.refuse(Set.of("concurrently"), "CREATE INDEX");
    boolean ifAbsent = in.accept("if", "not", "exists");
    String name = ifAbsent || !in.at("on") ? in.name() : null;
    in.expect("on");
    QualifiedName table = QualifiedName.read(in);
    if (in.at("using") && !in.accept("using", "btree")) {
      throw in.unsupported("an index method other than btree");
    }
    List<Order> keys = in.parenthesized(this::indexKey);
    List<String> included = in.accept("include") ? in.parenthesized(in::name) : List.of();
    StorageOptions.skip(in);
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
}
