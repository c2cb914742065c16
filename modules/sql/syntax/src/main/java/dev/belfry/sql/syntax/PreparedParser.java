package dev.belfry.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses PREPARE and EXECUTE, each after its first word. */
record PreparedParser(Grammar grammar, TokenStream in) {
  PreparedParser(Grammar grammar) {
    this(grammar, grammar.in);
  }

  Statement prepare() {
    if (in.at("transaction") && in.peek(1).kind() == Token.Kind.STRING) {
      throw in.unsupported("a prepared transaction");
    }
    String name = in.name();
    List<TypeName> types = in.at("(") ? in.parenthesized(new TypeParser(in)::type) : List.of();
    in.expect("as");
    return new Statement.Prepare(name, types, grammar.tablesAs.dataStatement());
  }

  Statement execute(@Nullable ExplainOptions explain) {
    String name = in.name();
    return new Statement.Execute(
        name, in.at("(") ? in.parenthesized(grammar.expressions::expression) : List.of(), explain);
  }
}
