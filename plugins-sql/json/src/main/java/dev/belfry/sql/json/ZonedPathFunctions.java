package dev.belfry.sql.json;

import static dev.belfry.sql.spi.Volatility.STABLE;

import com.google.common.collect.Iterables;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.Default;
import dev.belfry.sql.spi.Named;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTableFunction;
import dev.belfry.sql.spi.SqlTraits;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Asks a JSON path whose dates and times may be converted in the session's zone. */
@SqlTraits(volatility = STABLE)
final class ZonedPathFunctions {
  private ZonedPathFunctions() {}

  @SqlFunction
  static @Nullable Boolean jsonbPathExistsTz(
      @Named("target") Jsonb target,
      @Named("path") JsonPath path,
      @Named("vars") @Default("{}") Jsonb variables,
      @Named("silent") @Default("false") boolean silent,
      CallContext context) {
    return PathQuery.of(target, path, variables, silent, true, context).exists();
  }

  @SqlFunction
  static @Nullable Boolean jsonbPathMatchTz(
      @Named("target") Jsonb target,
      @Named("path") JsonPath path,
      @Named("vars") @Default("{}") Jsonb variables,
      @Named("silent") @Default("false") boolean silent,
      CallContext context) {
    return PathQuery.of(target, path, variables, silent, true, context).matches();
  }

  @SqlTableFunction
  static Iterator<Jsonb> jsonbPathQueryTz(
      @Named("target") Jsonb target,
      @Named("path") JsonPath path,
      @Named("vars") @Default("{}") Jsonb variables,
      @Named("silent") @Default("false") boolean silent,
      CallContext context) {
    return PathQuery.of(target, path, variables, silent, true, context).items().iterator();
  }

  @SqlFunction
  static Jsonb jsonbPathQueryArrayTz(
      @Named("target") Jsonb target,
      @Named("path") JsonPath path,
      @Named("vars") @Default("{}") Jsonb variables,
      @Named("silent") @Default("false") boolean silent,
      CallContext context) {
    return Jsonb.array(
        PathQuery.of(target, path, variables, silent, true, context).items());
  }

  @SqlFunction
  static @Nullable Jsonb jsonbPathQueryFirstTz(
      @Named("target") Jsonb target,
      @Named("path") JsonPath path,
      @Named("vars") @Default("{}") Jsonb variables,
      @Named("silent") @Default("false") boolean silent,
      CallContext context) {
    return Iterables.getFirst(
        PathQuery.of(target, path, variables, silent, true, context).items(), null);
  }
}
