package dev.belfry.sql.json;

import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.CallContext;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A JSON path that is asked of a value. A silent one hides the errors that come from the value's
 * shape.
 */
record PathQuery(PathEvaluator evaluator, PathNode expression, boolean silent) {
  static PathQuery of(
      Jsonb target,
      JsonPath path,
      Jsonb variables,
      boolean silent,
      boolean mayUseZone,
      CallContext context) {
    variables.require(JsonValue.Kind.OBJECT, "the argument vars");
    return new PathQuery(
        new PathEvaluator(
            path.strict(), !path.strict(), mayUseZone, target, variables, target, 0, context),
        path.expression(),
        silent);
  }

  @Nullable
  Boolean exists() {
    try {
      return evaluator.exists(expression);
    } catch (BelfryException e) {
      suppress(e);
      return null;
    }
  }

  @Nullable
  Boolean matches() {
    List<Jsonb> items = items();
    if (items.size() == 1 && items.get(0) instanceof Jsonb.Literal truth) {
      return JsonCasts.toBoolean(truth);
    }
    suppress(PathError.NOT_SINGLE.because("the result is not one boolean"));
    return null;
  }
  /** A silent query keeps those that came before an error. */
  List<Jsonb> items() {
    List<Jsonb> items = new ArrayList<>();
    try {
      evaluator.walk(expression, item -> {
        evaluator.context().reserve(item.heapBytes());
        return items.add(item instanceof Moment moment ? new Jsonb.Text(moment.unquoted()) : item);
      });
    } catch (BelfryException e) {
      suppress(e);
    }
    return items;
  }

  private void suppress(BelfryException failure) {
    if (!silent || !PathError.isSuppressible(failure)) {
      throw failure;
    }
  }
}
