package dev.belfry.sql.syntax;

import dev.belfry.api.LockStrength;
import dev.belfry.api.LockWait;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A query as it is written. A list that it may leave out is then empty. */
public record Query(With with, Body body, Tail tail) {
  public static Query of(Body body) {
    return new Query(With.NONE, body, Tail.NONE);
  }

  /** What gives the rows. */
  public sealed interface Body {}

  /**
   * SELECT.
   *
   * @param distinctOn null without DISTINCT, and empty without ON
   */
  public record Select(
      @Nullable List<Expression> distinctOn,
      List<Target> targets,
      List<FromItem> from,
      @Nullable Expression where,
      @Nullable GroupBy groupBy,
      @Nullable Expression having,
      Map<String, WindowClause> windows)
      implements Body {
    public static Select of(List<Target> targets) {
      return new Select(null, targets, List.of(), null, null, null, Map.of());
    }

    public static Select of(List<Target> targets, FromItem from) {
      return new Select(null, targets, List.of(from), null, null, null, Map.of());
    }
  }

  public record Values(List<List<Expression>> rows) implements Body {}

  /** Only a UNION has more than two operands. */
  public record SetOperation(SetOperator operator, boolean all, List<Query> operands)
      implements Body {}

  public record Target(Expression expression, @Nullable String alias) {}

  /** The grouping sets, with ROLLUP and CUBE spelled out. A plain list of keys is one set. */
  public record GroupBy(List<List<Expression>> sets, boolean distinct) {}

  public record With(boolean recursive, List<Definition> definitions) {
    public static final With NONE = new With(false, List.of());
  }

  /** One name of a WITH clause. {@code columns} renames the first of its columns. */
  public record Definition(
      String name,
      List<String> columns,
      boolean materialized,
      Statement.Data body,
      @Nullable Search search,
      @Nullable Cycle cycle,
      int position) {}

  /** SEARCH: a further column of a recursive query, which sorts its rows as a traversal would. */
  public record Search(boolean depthFirst, List<String> by, String sequence) {}

  /** CYCLE: two further columns, by which a recursive query stops at a row that it has passed. */
  public record Cycle(
      List<String> by, String mark, Expression marked, Expression unmarked, String path) {}

  /** What comes after the rows are known. */
  public record Tail(
      List<Order> orderBy,
      @Nullable Expression limit,
      @Nullable Expression offset,
      boolean withTies,
      List<Locking> locks) {
    public static final Tail NONE = new Tail(List.of(), null, null, false, List.of());
  }

  public record Order(Expression expression, boolean descending, boolean nullsFirst) {}

  /** FOR UPDATE or one of its kin. Without tables it applies to all. */
  public record Locking(
      LockStrength strength, List<String> tables, LockWait lockWait, int position) {}
}
