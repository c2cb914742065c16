package dev.belfry.sql.session;

import static java.util.stream.Collectors.joining;

import dev.belfry.sql.session.Scope.Domain;
import dev.belfry.sql.session.Scope.Value;
import java.util.List;

/** Calls of window functions. Whatever tells peers apart gets an order that has none. */
final class RandomWindows {
  private static final List<String> BOUNDS = List.of(
      "UNBOUNDED PRECEDING", "%d PRECEDING", "CURRENT ROW", "%d FOLLOWING", "UNBOUNDED FOLLOWING");

  private final Dice dice;
  private final RandomExpressions expressions;

  RandomWindows(Dice dice, RandomExpressions expressions) {
    this.dice = dice;
    this.expressions = expressions;
  }

  /** {@code key} tells all the rows apart, or is empty. */
  String call(Domain domain, Scope input, List<Value> key) {
    Scope scope = input.closed();
    if (!key.isEmpty() && dice.chance(2)) {
      String order = dice.maybe(2, () -> expressions.key(scope) + ", ")
          + key.stream().map(id -> id.sql() + dice.direction()).collect(joining(", "));
      String over = over(scope, " ORDER BY " + order, dice.oneOf("ROWS", "ROWS", "GROUPS"));
      return dice.chance(3)
          ? expressions.plainAggregate(domain, scope, "", over)
          : positional(domain, scope) + over;
    }
    String over = overPeers(scope);
    if (domain == Domain.TEXT || !dice.chance(3)) {
      return expressions.plainAggregate(domain, scope, "", over);
    }
    return domain == Domain.INTEGER
        ? dice.oneOf("rank()", "dense_rank()") + over
        : "(%s%s)::numeric(12,2)".formatted(dice.oneOf("percent_rank()", "cume_dist()"), over);
  }

  private String positional(Domain domain, Scope scope) {
    if (domain == Domain.INTEGER && dice.chance(3)) {
      return dice.oneOf("row_number()", "ntile(3)");
    }
    return dice.oneOf(
            "lag(%1$s)",
            "lead(%1$s, %2$d)",
            "lag(%1$s, %2$d, %1$s)",
            "first_value(%1$s)",
            "last_value(%1$s)",
            "nth_value(%1$s, 1 + %2$d)")
        .formatted(expressions.column(domain, scope), dice.below(3));
  }

  private String overPeers(Scope scope) {
    Value key = dice.pick(scope.own());
    if (key.domain() != Domain.TEXT && dice.chance(2)) {
      return over(scope, " ORDER BY " + key.sql() + dice.direction(), "RANGE");
    }
    return dice.chance(4)
        ? " OVER (" + partition(scope) + ")"
        : over(scope, " ORDER BY " + dice.list(2, () -> expressions.key(scope)), "GROUPS");
  }

  private String over(Scope scope, String order, String unit) {
    // A frame that is read anew for each row takes a time that is square in the rows.
    String frame = scope.rows() > 2000 || dice.chance(4) ? "" : frame(unit);
    return " OVER (" + partition(scope) + order + frame + ")";
  }

  private String partition(Scope scope) {
    return dice.maybe(2, () -> "PARTITION BY " + Scope.names(dice.some(2, scope.own())));
  }

  private String frame(String unit) {
    int start = dice.below(BOUNDS.size() - 1);
    int least = Math.max(1, start);
    int end = least + dice.below(BOUNDS.size() - least);
    String exclusion =
        dice.maybe(2, () -> " EXCLUDE " + dice.oneOf("CURRENT ROW", "GROUP", "TIES", "NO OTHERS"));
    return " %s BETWEEN %s AND %s%s".formatted(unit, bound(start), bound(end), exclusion);
  }

  private String bound(int place) {
    return BOUNDS.get(place).formatted(dice.below(4));
  }
}
