package dev.belfry.sql.syntax;

import java.util.List;

/** Parses a function's call, after its name. */
record CallParser(Grammar grammar) {
  Expression.Call call(QualifiedName function, int position) {
    TokenStream in = grammar.in;
    in.expect("(");
    boolean distinct = !in.accept("all") && in.accept("distinct");
    boolean star = !distinct && in.accept("*");
    boolean bare = star || (!distinct && in.at(")"));
    List<Expression> arguments = bare ? List.of() : in.commaList(this::argument);
    List<Query.Order> orderBy = bare ? List.of() : grammar.queries.orderBy();
    in.expect(")");
    boolean withinGroup = !distinct && orderBy.isEmpty() && in.accept("within", "group");
    return new Expression.Call(
        function.schema(),
        function.name(),
        arguments,
        new Expression.CallClauses(
            distinct,
            star,
            withinGroup ? grammar.enclosed(grammar.queries::orderBy) : orderBy,
            withinGroup,
            in.at("filter", "(", "where") && in.accept("filter")
                ? grammar.enclosed(() -> grammar.optional("where"))
                : null,
            in.accept("over") ? new WindowParser(grammar).afterOver() : null),
        position);
  }

  private Expression argument() {
    TokenStream in = grammar.in;
    boolean isVariadic = in.accept("variadic");
    String name = null;
    if (in.atName() && (in.peek(1).is("=>") || in.peek(1).is(":="))) {
      name = in.name();
      in.take();
    }
    Expression value = grammar.expressions.nested();
    if (isVariadic && in.at(",")) {
      throw in.unexpected();
    }
    return name == null && !isVariadic ? value : new Expression.Argument(name, isVariadic, value);
  }
}
