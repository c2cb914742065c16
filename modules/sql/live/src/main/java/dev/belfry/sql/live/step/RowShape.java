package dev.belfry.sql.live.step;

import static java.time.ZoneOffset.UTC;

import com.google.common.collect.ImmutableSet;
import dev.belfry.sql.executor.spill.WorkMemory;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;
import dev.belfry.sql.spi.type.Types;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The types of a step's rows, by which it tells those apart exactly. */
final class RowShape {

  private static final TextContext IN_UTC = TextContext.in(UTC);

  /** The types whose equal values print alike, and whose classes have an order. */
  private static final ImmutableSet<SqlType> PLAIN = ImmutableSet.of(
      Types.BOOL,
      Types.INT2,
      Types.INT4,
      Types.INT8,
      Types.FLOAT4,
      Types.FLOAT8,
      Types.TEXT,
      Types.UUID,
      Types.DATE,
      Types.TIMESTAMP,
      Types.TIMESTAMPTZ);

  private final List<SqlType> types;
  private final int[] printed;

  RowShape(List<? extends BoundExpression> columns) {
    this.types = Expressions.typesOf(columns);
    this.printed = IntStream.range(0, types.size())
        .filter(i -> !PLAIN.contains(types.get(i).base()))
        .toArray();
  }

  /** Whether values that SQL takes for equal may yet print differently, as 0 and -0 do. */
  boolean hasVariants() {
    return printed.length > 0 || types.contains(Types.FLOAT8) || types.contains(Types.FLOAT4);
  }

  Tuple tuple(@Nullable Object[] values) {
    @Nullable Object[] identity = printed.length == 0 ? values : values.clone();
    for (int position : printed) {
      Object value = values[position];
      identity[position] = value == null ? null : types.get(position).format(value, IN_UTC);
    }
    return new Tuple(values, identity);
  }

  /** About how much heap a row takes. */
  long bytesOf(@Nullable Object[] values) {
    return WorkMemory.sizeOf(values, types);
  }

  /** The same for its tuple, with that's entry in a map. */
  long heldBytesOf(@Nullable Object[] values) {
    return Tuple.ENTRY_BYTES + (printed.length == 0 ? 1 : 2) * bytesOf(values);
  }
}
