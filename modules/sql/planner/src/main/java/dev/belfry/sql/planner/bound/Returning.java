package dev.belfry.sql.planner.bound;

import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Source.TableSource;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A RETURNING list, which may be empty.
 *
 * @param versions the sources for the written row: what its table's name means, OLD and NEW
 * @param action that of {@code merge_action()}
 */
public record Returning(
    List<Output> outputs,
    List<TableSource> versions,
    @Nullable Variable action,
    List<ViewCheck> checks) {
  /** What a view WITH CHECK OPTION asks of NEW. */
  public record ViewCheck(String view, BoundExpression condition) {}

  public static final Returning NONE = new Returning(List.of(), List.of(), null, List.of());

  public Returning map(UnaryOperator<BoundExpression> change) {
    return new Returning(
        Output.mapAll(outputs, change),
        versions,
        action,
        Expressions.map(checks, one -> new ViewCheck(one.view, change.apply(one.condition))));
  }
}
