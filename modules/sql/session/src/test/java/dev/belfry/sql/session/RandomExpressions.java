package dev.belfry.sql.session;

import static java.util.stream.Collectors.joining;

import dev.belfry.sql.session.Scope.Domain;
import dev.belfry.sql.session.Scope.Value;
import java.util.List;

/**
 * Values, conditions and aggregates, with subqueries among them. None can fail, since a plan
 * decides which rows reach them.
 */
final class RandomExpressions {
  private final Dice dice;
  private final RandomQueries queries;

  RandomExpressions(Dice dice, RandomQueries queries) {
    this.dice = dice;
    this.queries = queries;
  }

  Domain domain() {
    return dice.chance(2) ? Domain.INTEGER : dice.pick(List.of(Domain.values()));
  }

  String value(Domain domain, Scope scope) {
    String column = column(domain, scope);
    return switch (dice.below(14)) {
      case 0 -> "coalesce(%s, %s)".formatted(column, domain.literal(dice));
      case 1 -> "nullif(%s, %s)".formatted(column, column(domain, scope));
      case 2 ->
        "CASE WHEN %s THEN %s ELSE %s END"
            .formatted(condition(scope), column, domain.literalOrNull(dice));
      case 3 ->
        domain == Domain.TEXT
            ? "(%s || %s)".formatted(column, domain.literal(dice))
            : "(%s + %s)".formatted(column, column(Domain.INTEGER, scope));
      case 4 -> domain.literalOrNull(dice);
      case 5 -> scope.depth() > 0 ? queries.singleRow(List.of(domain), scope.nested()) : column;
      default -> column;
    };
  }

  /** A literal if the scope has no column of that domain. */
  String column(Domain domain, Scope scope) {
    return column(domain, dice.chance(6) && !scope.outer().isEmpty() ? scope.outer() : scope.own());
  }

  String column(Domain domain, List<Value> values) {
    List<Value> fitting = values.stream().filter(v -> v.domain() == domain).toList();
    return fitting.isEmpty() ? domain.literal(dice) : dice.pick(fitting).sql();
  }

  /** Compares a column of each side. Now and then their types differ. */
  String link(List<Value> left, String operator, List<Value> right) {
    Value one = dice.pick(left);
    List<Value> others = right.stream()
        .filter(other -> other.domain() == one.domain()
            || (one.domain() != Domain.TEXT && other.domain() != Domain.TEXT && dice.chance(5)))
        .toList();
    String other =
        others.isEmpty() ? one.domain().literal(dice) : dice.pick(others).sql();
    return dice.chance(2)
        ? one.sql() + " " + operator + " " + other
        : other + " " + operator + " " + one.sql();
  }

  String condition(Scope scope) {
    Domain domain = domain();
    String column = column(domain, scope);
    return switch (dice.below(scope.depth() > 0 ? 17 : 12)) {
      case 0, 1, 2, 3 -> column + " " + dice.comparison() + " " + domain.literal(dice);
      case 4, 5 -> column + " " + dice.comparison() + " " + value(domain, scope);
      case 6 -> column + dice.oneOf(" IS NULL", " IS NOT NULL", " IS NOT NULL");
      case 7 -> column + not() + " IN (" + dice.list(4, () -> domain.literalOrNull(dice)) + ")";
      case 8 -> column + " IS" + not() + " DISTINCT FROM " + column(domain, scope);
      case 9, 10 -> "(%s OR %s)".formatted(condition(scope), condition(scope));
      case 11 ->
        dice.oneOf("NOT (%s)", "(%s) IS NOT TRUE", "(%s) IS NULL").formatted(condition(scope));
      default -> subqueryTest(scope);
    };
  }

  private String subqueryTest(Scope scope) {
    List<Domain> domains = dice.chance(4) ? List.of(domain(), domain()) : List.of(domain());
    String row = domains.stream().map(d -> column(d, scope)).collect(joining(", ", "(", ")"));
    if (dice.chance(8)) {
      return row + " " + dice.comparison() + " " + queries.singleRow(domains, scope.nested());
    }
    String query = "(" + queries.query(domains, scope.nested()).text() + ")";
    return switch (dice.below(5)) {
      case 0, 1 -> not() + " EXISTS " + query;
      case 2, 3 -> row + not() + " IN " + query;
      default -> row + " " + dice.comparison() + dice.oneOf(" ANY ", " ALL ") + query;
    };
  }

  String aggregate(Domain domain, Scope input) {
    Scope scope = input.closed();
    String distinct = dice.maybe(4, () -> "DISTINCT ");
    if (domain != Domain.TEXT || dice.chance(2)) {
      return plainAggregate(domain, scope, distinct, "");
    }
    String text = value(Domain.TEXT, scope) + "::text";
    String order = distinct.isEmpty() ? dice.maybe(2, () -> key(scope) + ", ") : "";
    return "(%s ORDER BY %s%s%s)%s)::varchar(20)"
        .formatted(
            dice.oneOf("string_agg(%s%s, ','", "array_agg(%s%s").formatted(distinct, text),
            order,
            text,
            dice.direction(),
            filter(scope));
  }

  /** One whose input's order does not matter. {@code over} makes it a window function. */
  String plainAggregate(Domain domain, Scope scope, String distinct, String over) {
    String argument = "(" + distinct + value(domain, scope) + ")" + filter(scope) + over;
    return switch (domain) {
      case INTEGER ->
        dice.chance(4)
            ? "count(*)" + filter(scope) + over
            : dice.oneOf("count%s", "min%s", "max%s", "(sum%s)::int8").formatted(argument);
      case DECIMAL ->
        dice.oneOf("sum%s", "min%s", "max%s", "(avg%s)::numeric(20,2)").formatted(argument);
      case TEXT -> dice.oneOf("min", "max") + argument;
    };
  }

  /** A key to sort by. */
  String key(Scope scope) {
    return dice.pick(scope.own()).sql() + dice.direction();
  }

  private String filter(Scope scope) {
    return dice.maybe(5, () -> " FILTER (WHERE " + condition(scope) + ")");
  }

  private String not() {
    return dice.maybe(2, () -> " NOT");
  }
}
