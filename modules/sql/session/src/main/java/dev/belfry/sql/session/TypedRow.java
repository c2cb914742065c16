package dev.belfry.sql.session;

import dev.belfry.sql.executor.live.LiveRequest;
import dev.belfry.sql.executor.live.ResultRow;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.OrderKey;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.bound.Select;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.StoredType;
import dev.belfry.sql.spi.type.TextContext;
import dev.belfry.sql.spi.type.Types;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row of a live query for Java. Rows are equal if their texts are, so 1.0 is not 1.00. Immutable.
 */
public final class TypedRow implements ResultRow {

  private static final int OBJECT_BYTES = 80;

  private final @Nullable Object[] values;
  private final @Nullable String[] texts;
  private final long heapBytes;
  private final int hash;

  private TypedRow(List<SqlType> types, @Nullable Object[] given, TextContext context) {
    values = new Object[types.size()];
    texts = new String[values.length];
    long bytes = OBJECT_BYTES + (long) Long.BYTES * values.length;
    for (int i = 0; i < values.length; i++) {
      Object value = given[i];
      if (value != null) {
        String text = types.get(i).format(value, context);
        values[i] = JavaValues.fromResult(value, types.get(i), context);
        texts[i] = text;
        bytes += types.get(i).heapBytes(value) + Types.TEXT.heapBytes(text);
      }
    }
    heapBytes = bytes;
    hash = Arrays.hashCode(texts);
  }

  static LiveRequest.RowPrinter printer(List<Variable> columns) {
    List<SqlType> types = Expressions.typesOf(columns);
    return (values, frame) -> new TypedRow(types, values, frame);
  }

  /** That of a query's ORDER BY, as far as its keys are result columns of the core's types. */
  static Comparator<TypedRow> orderOf(Select query) {
    Comparator<TypedRow> order = Comparator.comparingInt(row -> 0);
    for (OrderKey key : query.orderBy()) {
      int position = Output.expressionsOf(query.outputs()).indexOf(key.expression());
      if (position < 0 || !(key.expression().type() instanceof StoredType type)) {
        break;
      }
      Comparator<Object> present =
          key.descending() ? type.requireOrder().reversed() : type.requireOrder();
      order = order.thenComparing(
          row -> row.values[position],
          key.nullsFirst() ? Comparator.nullsFirst(present) : Comparator.nullsLast(present));
    }
    return order;
  }

  /** As {@link Result#javaValue} gives them. */
  public List<@Nullable Object> values() {
    return Collections.unmodifiableList(Arrays.asList(values));
  }

  /** As PostgreSQL would print them. */
  public List<@Nullable String> texts() {
    return Collections.unmodifiableList(Arrays.asList(texts));
  }

  @Override
  public long heapBytes() {
    return heapBytes;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TypedRow that && Arrays.equals(texts, that.texts);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
