package dev.belfry.sql.executor.operator;

import dev.belfry.sql.executor.spill.RowKeys;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tells whether some keys differ from those that it was given before. The first do. */
final class KeyChanges implements Predicate<@Nullable Object[]> {
  private final RowKeys keys;
  private @Nullable Object @Nullable [] last;

  KeyChanges(List<SqlType> types) {
    keys = new RowKeys(types);
  }

  @Override
  public boolean test(@Nullable Object[] values) {
    boolean differs = last == null || !keys.equal(last, values);
    last = values;
    return differs;
  }
}
