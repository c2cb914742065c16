package dev.belfry.sql.executor.spill;

import static dev.belfry.sql.spi.type.Types.INT4;
import static dev.belfry.sql.spi.type.Types.INT8;

import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.type.SqlType;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hashes and compares the first values of rows, taking NULL for equal to NULL. */
public final class RowKeys {
  private static final int NULL_HASH = 1;

  private final SqlType[] types;
  private final List<Comparator<Object>> orders;

  public RowKeys(List<SqlType> types) {
    this.types = types.toArray(SqlType[]::new);
    this.orders = Expressions.map(types, SqlType::requireOrder);
  }

  public int count() {
    return types.length;
  }

  /** Each of its bits depends on all the keys. */
  public int hash(@Nullable Object[] row) {
    int hash = 0;
    for (int i = 0; i < types.length; i++) {
      Object value = row[i];
      hash = mix(hash + hashOf(value, types[i]));
    }
    return hash;
  }

  /** The same for each value of a single key. */
  public int[] hashEach(@Nullable Object[] values) {
    int[] hashes = new int[values.length];
    for (int i = 0; i < hashes.length; i++) {
      hashes[i] = mix(hashOf(values[i], types[0]));
    }
    return hashes;
  }

  /** The commonest types need no call. */
  private static int hashOf(@Nullable Object value, SqlType type) {
    if (value instanceof Integer number) {
      return number;
    } else if (type == INT8 && value instanceof Long number) {
      return number.hashCode();
    }
    return value == null ? NULL_HASH : type.hash(value);
  }

  /** No two numbers give the same. */
  public static int mix(int hash) {
    int mixed = hash * 0x9E3779B9;
    return mixed ^ (mixed >>> 16);
  }

  public boolean equal(@Nullable Object[] first, @Nullable Object[] second) {
    for (int i = 0; i < types.length; i++) {
      Object a = first[i];
      Object b = second[i];
      if (!areSame(a, b) && (a == null || b == null || orders.get(i).compare(a, b) != 0)) {
        return false;
      }
    }
    return true;
  }

  /** A quick test. Java's equality will not do for all: that of arrays leaves out their shapes. */
  @SuppressWarnings("ReferenceEquality") // only a shortcut
  private static boolean areSame(@Nullable Object a, @Nullable Object b) {
    return a == b || ((a instanceof String || a instanceof Number) && a.equals(b));
  }

  /** In ascending order, with NULL last. */
  public int compare(@Nullable Object[] first, @Nullable Object[] second) {
    int sign = 0;
    for (int i = 0; i < types.length && sign == 0; i++) {
      Object a = first[i];
      Object b = second[i];
      sign = a == null || b == null
          ? Boolean.compare(a == null, b == null)
          : orders.get(i).compare(a, b);
    }
    return sign;
  }

  public boolean hasNull(@Nullable Object[] row) {
    for (int i = 0; i < types.length; i++) {
      if (row[i] == null) {
        return true;
      }
    }
    return false;
  }

  /** Whether all keys that have this hash are equal. NULL shares its hash with a number. */
  boolean isDecidedBy(int hash) {
    return types.length == 0 || (types.length == 1 && types[0] == INT4 && hash != mix(NULL_HASH));
  }
}
