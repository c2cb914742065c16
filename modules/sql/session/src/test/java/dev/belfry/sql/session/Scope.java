package dev.belfry.sql.session;

import java.util.List;
import java.util.stream.Stream;

/**
 * What a random expression may name.
 *
 * @param own the values of its own query
 * @param outer those of the queries around that
 * @param rows how often it is evaluated at worst, which limits what its subqueries may read
 * @param depth how many more levels of subqueries it may have
 */
record Scope(List<Value> own, List<Value> outer, long rows, int depth) {
  /** Equal values of one domain print alike, so it never matters which of them a query shows. */
  enum Domain {
    INTEGER("i", "int4"),
    DECIMAL("n", "numeric(12,2)"),
    TEXT("s", "text");

    final String letter;
    final String type;

    Domain(String letter, String type) {
      this.letter = letter;
      this.type = type;
    }

    String literal(Dice dice) {
      return switch (this) {
        case INTEGER -> String.valueOf(dice.below(7));
        case DECIMAL -> dice.oneOf("0.00", "1.00", "1.50", "2.00", "3.25");
        case TEXT -> dice.oneOf("''", "'a'", "'ab'", "'B'", "'b'", "'é'") + "::text";
      };
    }

    String literalOrNull(Dice dice) {
      return dice.chance(6) ? "NULL::" + type : literal(dice);
    }
  }

  /** A column or an expression. */
  record Value(String sql, Domain domain) {
    Value of(String alias) {
      return new Value(alias + "." + sql, domain);
    }

    /** Anything else could mean something else in a subquery, or be refused there. */
    boolean isQualifiedName() {
      return sql.matches("\\w+\\.\\w+");
    }
  }

  static Scope top(int depth) {
    return new Scope(List.of(), List.of(), 1, depth);
  }

  /** Where a subquery of this scope starts. */
  Scope nested() {
    return new Scope(
        List.of(),
        Stream.concat(own.stream().filter(Value::isQualifiedName), outer.stream())
            .toList(),
        rows,
        depth - 1);
  }

  /** With the columns of a FROM item, for each of so many rows. */
  Scope with(List<Value> values, long times) {
    return new Scope(
        Stream.concat(own.stream(), values.stream()).toList(),
        outer,
        rows * Math.max(1, times),
        depth);
  }

  /** With nothing else of its own, as after GROUP BY. */
  Scope only(List<Value> values) {
    return new Scope(values, outer, rows, depth);
  }

  /** For an aggregate's argument, which an outer column could make the outer query's. */
  Scope closed() {
    return new Scope(own, List.of(), rows, 0);
  }

  static String names(List<Value> values) {
    return String.join(", ", values.stream().map(Value::sql).toList());
  }
}
