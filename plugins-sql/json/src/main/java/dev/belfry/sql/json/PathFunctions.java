package dev.belfry.sql.json;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import com.google.common.collect.Iterables;
import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.Default;
import dev.belfry.sql.spi.Named;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlOperator;
import dev.belfry.sql.spi.SqlTableFunction;
import dev.belfry.sql.spi.SqlTraits;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Asks a JSON path of a jsonb. The operators, like a silent call, hide the errors that come from
 * the value's shape.
 */
@SqlTraits(volatility = IMMUTABLE)
final class PathFunctions {
  private static final Jsonb NO_VARIABLES = Jsonb.object(Jsonb.newFields());

  private PathFunctions() {}

  @SqlOperator("@?")
  static @Nullable Boolean exists(Jsonb target, JsonPath path, CallContext context) {
    return jsonbPathExists(target, path, NO_VARIABLES, true, context);
  }

  @SqlOperator("@@")
  static @Nullable Boolean matches(Jsonb target, JsonPath path, CallContext context) {
    return jsonbPathMatch(target, path, NO_VARIABLES, true, context);
  }

  @SqlFunction({"jsonb_path_exists", "jsonb_path_exists_tz"})
  static @Nullable Boolean jsonbPathExists(
      @Named("target") Jsonb target,
      @Named("path") JsonPath path,
      @Named("vars") @Default("{}") Jsonb variables,
      @Named("silent") @Default("false") boolean silent,
      CallContext context) {
    PathEvaluator evaluator = evaluator(target, path, variables, context);
    try {
      return evaluator.exists(path.expression());
    } catch (BelfryException e) {
      suppress(e, silent);
      return null;
    }
  }

  @SqlFunction({"jsonb_path_match", "jsonb_path_match_tz"})
  static @Nullable Boolean jsonbPathMatch(
      @Named("target") Jsonb target,
      @Named("path") JsonPath path,
      @Named("vars") @Default("{}") Jsonb variables,
      @Named("silent") @Default("false") boolean silent,
      CallContext context) {
    List<Jsonb> items = query(target, path, variables, silent, context);
    if (items.size() == 1 && items.get(0) instanceof Jsonb.Literal truth) {
      return JsonCasts.toBoolean(truth);
    }
    suppress(PathError.NOT_SINGLE.because("the result is not one boolean"), silent);
    return null;
  }

  @SqlTableFunction({"jsonb_path_query", "jsonb_path_query_tz"})
  static Iterator<Jsonb> jsonbPathQuery(
      @Named("target") Jsonb target,
      @Named("path") JsonPath path,
      @Named("vars") @Default("{}") Jsonb variables,
      @Named("silent") @Default("false") boolean silent,
      CallContext context) {
    return query(target, path, variables, silent, context).iterator();
  }

  @SqlFunction({"jsonb_path_query_array", "jsonb_path_query_array_tz"})
  static Jsonb jsonbPathQueryArray(
      @Named("target") Jsonb target,
      @Named("path") JsonPath path,
      @Named("vars") @Default("{}") Jsonb variables,
      @Named("silent") @Default("false") boolean silent,
      CallContext context) {
    return Jsonb.array(query(target, path, variables, silent, context));
  }

  @SqlFunction({"jsonb_path_query_first", "jsonb_path_query_first_tz"})
  static @Nullable Jsonb jsonbPathQueryFirst(
      @Named("target") Jsonb target,
      @Named("path") JsonPath path,
      @Named("vars") @Default("{}") Jsonb variables,
      @Named("silent") @Default("false") boolean silent,
      CallContext context) {
    return Iterables.getFirst(query(target, path, variables, silent, context), null);
  }
  /** A silent call keeps the items that came before an error. */
  private static List<Jsonb> query(
      Jsonb target, JsonPath path, Jsonb variables, boolean silent, CallContext context) {
    PathEvaluator evaluator = evaluator(target, path, variables, context);
    List<Jsonb> items = new ArrayList<>();
    try {
      evaluator.walk(path.expression(), item -> {
        context.reserve(item.heapBytes());
        return items.add(item);
      });
    } catch (BelfryException e) {
      suppress(e, silent);
    }
    return items;
  }

  private static PathEvaluator evaluator(
      Jsonb target, JsonPath path, Jsonb variables, CallContext context) {
    variables.require(JsonValue.Kind.OBJECT, "the argument vars");
    return new PathEvaluator(path.strict(), target, variables, target, 0, context);
  }

  private static void suppress(BelfryException failure, boolean silent) {
    if (!silent || !PathError.isSuppressible(failure)) {
      throw failure;
    }
  }
}
