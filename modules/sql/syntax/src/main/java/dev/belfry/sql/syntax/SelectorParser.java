package dev.belfry.sql.syntax;

import java.util.ArrayList;
import java.util.List;

/** Parses subscripts, slices and the names of fields. */
record SelectorParser(Grammar grammar) {
  /** A value with whatever is picked from it. */
  Expression after(Expression value) {
    Expression picked = value;
    while (in().at("[") || in().at(".")) {
      if (in().accept(".", "*")) {
        return new Expression.AllFields(picked);
      }
      int position = in().position();
      picked = new Expression.Selection(picked, selector(), position);
    }
    return picked;
  }

  ColumnTarget target() {
    return new ColumnTarget(in().name(), path());
  }

  /** What picks the part that is assigned to; nothing for the whole. */
  List<Selector> path() {
    List<Selector> path = new ArrayList<>(0);
    while (in().at("[") || in().at(".")) {
      grammar.descend();
      path.add(selector());
    }
    path.forEach(step -> grammar.ascend());
    return path;
  }

  /** A list of them in parentheses; an empty one if none comes next. */
  List<ColumnTarget> optionalTargets() {
    return in().at("(") ? in().parenthesized(this::target) : List.of();
  }

  private Selector selector() {
    if (in().accept(".")) {
      return new Selector.FieldName(in().label());
    }
    List<Selector.Subscript> all = new ArrayList<>();
    while (in().accept("[")) {
      Expression first = in().at(":") ? null : grammar.expressions.expression();
      all.add(
          in().accept(":")
              ? new Selector.Subscript(
                  first, in().at("]") ? null : grammar.expressions.expression(), true)
              : new Selector.Subscript(null, first, false));
      in().expect("]");
    }
    return new Selector.Subscripts(all);
  }

  private TokenStream in() {
    return grammar.in;
  }
}
