package dev.belfry.sql.syntax;

import dev.belfry.sql.spi.NestedSql;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;

/** Parses texts that are less than a statement. */
public final class Fragments {
  private Fragments() {}

  /** An expression that is all of a text. */
  public static Expression expression(String text) {
    TokenStream in = new TokenStream(text, bytes -> {});
    Expression expression = new Grammar(in).expressions.expression();
    in.expect(Token.Kind.END);
    return expression;
  }

  /** A query that is all of a text. */
  public static Query query(String text) {
    TokenStream in = new TokenStream(text, bytes -> {});
    Query query = new Grammar(in).queries.query();
    in.expect(Token.Kind.END);
    return query;
  }

  /**
   * The query for the new value of a variable that is assigned a part, as in {@code a.b[1] := 2}.
   *
   * @param nameParts whether the variable's name has one part or two
   */
  public static Parser.Parsed assignment(String text, int nameParts) {
    TokenStream in = new TokenStream(text, bytes -> {});
    Grammar grammar = new Grammar(in);
    String label = nameParts > 1 ? in.label() : null;
    in.accept(".");
    String name = in.at(Token.Kind.PARAMETER) ? "$" + in.take().value() : in.label();
    List<Selector> path = new SelectorParser(grammar).path();
    if (!in.accept(":=")) {
      in.expect("=");
    }
    Expression whole = new Expression.Replacement(
        new Expression.Name(label, name, 1), path, grammar.expressions.expression());
    in.expect(Token.Kind.END);
    Query query = Query.of(Query.Select.of(List.of(new Query.Target(whole, null))));
    return new Parser.Parsed(new Statement.Select(query), text, in.count());
  }

  /** The tokens of a text, with its end. It tells {@code reserve} of the heap that they take. */
  public static List<NestedSql.Token> tokens(String text, LongConsumer reserve) {
    TokenStream in = new TokenStream(text, reserve);
    List<NestedSql.Token> tokens = new ArrayList<>();
    Token token;
    do {
      token = in.take();
      tokens.add(new NestedSql.Token(
          token.kind() == Token.Kind.BITS
              ? NestedSql.Token.Kind.NUMBER
              : NestedSql.Token.Kind.valueOf(token.kind().name()),
          token.value(),
          token.start(),
          token.end()));
    } while (token.kind() != Token.Kind.END);
    return tokens;
  }
}
