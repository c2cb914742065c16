package dev.belfry.sql.pgcatalog.function;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.spi.Volatility.STABLE;

import dev.belfry.sql.pgcatalog.model.Inventory;
import dev.belfry.sql.pgcatalog.standard.TypeDescriptor;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.OfType;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTableFunction;
import dev.belfry.sql.spi.SqlTraits;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The helpers of {@code information_schema} that drivers call. */
@SqlTraits(volatility = STABLE)
public final class StandardFunctions {
  record Numbered(@Nullable Object x, int n) {}

  private StandardFunctions() {}

  @SqlTableFunction("_pg_expandarray")
  @SqlTraits(volatility = IMMUTABLE, quick = true)
  static Iterator<Numbered> expandArray(List<Object> array) {
    return IntStream.range(0, array.size())
        .mapToObj(i -> new Numbered(array.get(i), i + 1))
        .iterator();
  }

  @SqlFunction("_pg_char_max_length")
  static @Nullable Integer maximumLength(
      @OfType("oid") long type, int modifier, CallContext context) {
    return figure(type, modifier, TypeDescriptor::maximumLength, context);
  }

  @SqlFunction("_pg_char_octet_length")
  static @Nullable Integer octetLength(
      @OfType("oid") long type, int modifier, CallContext context) {
    return figure(type, modifier, TypeDescriptor::octetLength, context);
  }

  @SqlFunction("_pg_numeric_precision")
  static @Nullable Integer precision(@OfType("oid") long type, int modifier, CallContext context) {
    return figure(type, modifier, TypeDescriptor::precision, context);
  }

  @SqlFunction("_pg_numeric_precision_radix")
  static @Nullable Integer radix(@OfType("oid") long type, int modifier, CallContext context) {
    return figure(type, modifier, TypeDescriptor::radix, context);
  }

  @SqlFunction("_pg_numeric_scale")
  static @Nullable Integer scale(@OfType("oid") long type, int modifier, CallContext context) {
    return figure(type, modifier, TypeDescriptor::scale, context);
  }

  @SqlFunction("_pg_datetime_precision")
  static @Nullable Integer timePrecision(
      @OfType("oid") long type, int modifier, CallContext context) {
    return figure(type, modifier, TypeDescriptor::timePrecision, context);
  }

  private static @Nullable Integer figure(
      long type,
      int modifier,
      Function<TypeDescriptor, @Nullable Integer> figure,
      CallContext context) {
    return Inventory.find(
        context,
        inventory ->
            inventory.type(type).map(entry -> figure.apply(new TypeDescriptor(entry, modifier))));
  }
}
