package dev.belfry.sql.json;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;

import com.google.common.collect.Iterables;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.Default;
import dev.belfry.sql.spi.Named;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlOperator;
import dev.belfry.sql.spi.SqlTableFunction;
import dev.belfry.sql.spi.SqlTraits;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Asks a JSON path of a jsonb. The operators are silent. */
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

  @SqlFunction
  static @Nullable Boolean jsonbPathExists(
      @Named("target") Jsonb target,
      @Named("path") JsonPath path,
      @Named("vars") @Default("{}") Jsonb variables,
      @Named("silent") @Default("false") boolean silent,
      CallContext context) {
    return PathQuery.of(target, path, variables, silent, false, context).exists();
  }

  @SqlFunction
  static @Nullable Boolean jsonbPathMatch(
      @Named("target") Jsonb target,
      @Named("path") JsonPath path,
      @Named("vars") @Default("{}") Jsonb variables,
      @Named("silent") @Default("false") boolean silent,
      CallContext context) {
    return PathQuery.of(target, path, variables, silent, false, context).matches();
  }

  @SqlTableFunction
  static Iterator<Jsonb> jsonbPathQuery(
      @Named("target") Jsonb target,
      @Named("path") JsonPath path,
      @Named("vars") @Default("{}") Jsonb variables,
      @Named("silent") @Default("false") boolean silent,
      CallContext context) {
    return PathQuery.of(target, path, variables, silent, false, context).items().iterator();
  }

  @SqlFunction
  static Jsonb jsonbPathQueryArray(
      @Named("target") Jsonb target,
      @Named("path") JsonPath path,
      @Named("vars") @Default("{}") Jsonb variables,
      @Named("silent") @Default("false") boolean silent,
      CallContext context) {
    return Jsonb.array(
        PathQuery.of(target, path, variables, silent, false, context).items());
  }

  @SqlFunction
  static @Nullable Jsonb jsonbPathQueryFirst(
      @Named("target") Jsonb target,
      @Named("path") JsonPath path,
      @Named("vars") @Default("{}") Jsonb variables,
      @Named("silent") @Default("false") boolean silent,
      CallContext context) {
    return Iterables.getFirst(
        PathQuery.of(target, path, variables, silent, false, context).items(), null);
  }
}
