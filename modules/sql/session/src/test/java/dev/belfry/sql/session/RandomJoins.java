package dev.belfry.sql.session;

import static java.util.stream.Collectors.joining;

import dev.belfry.sql.session.RandomSchema.Source;
import dev.belfry.sql.session.Scope.Domain;
import dev.belfry.sql.session.Scope.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** FROM clauses: tables, subqueries, lists and functions under every kind of join. */
final class RandomJoins {
  /** How many combinations of rows a statement may have to try, were every join a cross join. */
  private static final long MAX_COMBINATIONS = 15_000;

  /**
   * A FROM item.
   *
   * @param values its columns, qualified
   * @param shown what {@code *} stands for, by name
   * @param key values that no two rows share; empty if none are known
   * @param rows at most
   */
  record From(String text, List<Value> values, List<Value> shown, List<Value> key, long rows) {
    /** With the names that need no qualifier, which is the only way to one that USING merged. */
    Scope addTo(Scope scope) {
      return scope.with(concat(values, shown.stream().filter(this::showsOnce).toList()), rows);
    }

    private boolean showsOnce(Value column) {
      return Collections.frequency(shown, column) == 1;
    }
  }

  private final Dice dice;
  private final RandomQueries queries;
  private final RandomExpressions expressions;
  private int aliases;

  RandomJoins(Dice dice, RandomQueries queries, RandomExpressions expressions) {
    this.dice = dice;
    this.queries = queries;
    this.expressions = expressions;
  }

  /** {@code scope} has nothing of its own yet. */
  From from(int items, Scope scope) {
    if (items == 1) {
      return item(scope);
    }
    int onTheRight = dice.chance(4) ? 1 + dice.below(items - 1) : 1;
    From left = from(items - onTheRight, scope);
    if (onTheRight == 1 && scope.depth() > 0 && dice.chance(6)) {
      From lateral = derived(scope.with(left.values(), left.rows()).nested(), "LATERAL ");
      return on(left, dice.oneOf("JOIN", "LEFT JOIN"), lateral, "true");
    }
    From right = from(onTheRight, scope.with(List.of(), left.rows()));
    return join(left, onTheRight == 1 ? right : enclosed(right), scope);
  }

  /** Two large tables, which only an equality makes bearable. */
  From largeJoin(Source large) {
    From left = named(large);
    From right = named(large);
    return on(left, kind(), right, expressions.link(left.values(), "=", right.values()));
  }

  From named(Source source) {
    String alias = "x" + aliases++;
    List<Value> values = qualified(source.columns, alias);
    List<Value> key = source.hasId ? values.subList(0, 1) : List.of();
    return new From(source.name + " " + alias, values, source.columns, key, source.rows);
  }

  private From item(Scope scope) {
    int choice = dice.below(16);
    if (choice < 3 && scope.depth() > 0) {
      return derived(scope.nested(), "");
    }
    List<Source> affordable = queries.sources().stream()
        .filter(source -> source.rows * scope.rows() <= MAX_COMBINATIONS)
        .filter(source -> source.rows > 0 || dice.chance(4))
        .toList();
    if (choice == 3 || affordable.isEmpty()) {
      List<Domain> domains = dice.times(2, expressions::domain);
      String rows = dice.list(
          3,
          () -> domains.stream().map(d -> d.literalOrNull(dice)).collect(joining(", ", "(", ")")));
      return aliased("(VALUES " + rows + ")", domains, 3);
    }
    if (choice == 4 && dice.chance(2)) {
      String series = "generate_series(%d, 3) WITH ORDINALITY".formatted(dice.below(5));
      return aliased(series, List.of(Domain.INTEGER, Domain.INTEGER), 4);
    }
    return named(dice.pick(affordable));
  }

  private From derived(Scope scope, String prefix) {
    List<Domain> domains = dice.times(3, expressions::domain);
    RandomQueries.Select query = queries.query(domains, scope);
    return aliased(prefix + "(" + query.text() + ")", domains, query.rows());
  }

  private From aliased(String text, List<Domain> domains, long rows) {
    String alias = "x" + aliases++;
    List<Value> columns = RandomQueries.columnsOf(domains);
    return new From(
        "%s %s (%s)".formatted(text, alias, Scope.names(columns)),
        qualified(columns, alias),
        columns,
        List.of(),
        rows);
  }

  private From join(From left, From right, Scope scope) {
    String kind = kind();
    List<Value> common = left.shown().stream().filter(right.shown()::contains).toList();
    List<Value> usable =
        common.stream().filter(left::showsOnce).filter(right::showsOnce).toList();
    int choice = dice.below(12);
    if (choice == 0) {
      return joined(left, "CROSS JOIN", right, "", List.of());
    }
    if (choice == 1 && usable.equals(common)) {
      return joined(left, "NATURAL " + kind, right, "", common);
    }
    if (choice < 4 && !usable.isEmpty()) {
      List<Value> merged = dice.some(2, usable);
      return joined(left, kind, right, " USING (" + Scope.names(merged) + ")", merged);
    }
    Scope both = scope.with(left.values(), left.rows()).with(right.values(), right.rows());
    // PostgreSQL cannot run a full join without an equality.
    String operator = kind.startsWith("FULL") || !dice.chance(5)
        ? "="
        : dice.oneOf("<", ">=", "<>", "IS NOT DISTINCT FROM");
    String condition = expressions.link(left.values(), operator, right.values())
        + dice.maybe(6, () -> " AND " + expressions.link(left.values(), "=", right.values()))
        + dice.maybe(4, () -> " AND " + expressions.condition(both));
    return on(left, kind, right, condition);
  }

  private String kind() {
    return dice.oneOf("JOIN", "JOIN", "LEFT JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN");
  }

  private static From on(From left, String kind, From right, String condition) {
    return joined(left, kind, right, " ON " + condition, List.of());
  }

  private static From joined(From left, String kind, From right, String tail, List<Value> merged) {
    List<Value> shown = new ArrayList<>(concat(left.shown(), right.shown()));
    shown.removeAll(merged);
    boolean keyed = !left.key().isEmpty() && !right.key().isEmpty();
    return new From(
        left.text() + " " + kind + " " + right.text() + tail,
        concat(left.values(), right.values()),
        concat(merged, shown),
        keyed ? concat(left.key(), right.key()) : List.of(),
        Math.max(1, left.rows()) * Math.max(1, right.rows()));
  }

  private static From enclosed(From join) {
    return new From("(" + join.text() + ")", join.values(), join.shown(), join.key(), join.rows());
  }

  private static List<Value> qualified(List<Value> columns, String alias) {
    return columns.stream().map(column -> column.of(alias)).toList();
  }

  private static List<Value> concat(List<Value> first, List<Value> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
