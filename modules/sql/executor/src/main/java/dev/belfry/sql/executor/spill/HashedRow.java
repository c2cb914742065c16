package dev.belfry.sql.executor.spill;

import org.jspecify.annotations.Nullable;

/**
 * A row as the key of a map. Since it is comparable, the map stays quick even if all hashes are
 * alike.
 */
public final class HashedRow implements Comparable<HashedRow> {
  /** Itself, and a map's entry for it. */
  public static final int BYTES = 72;

  private final RowKeys keys;
  private final @Nullable Object[] values;
  private int hash;

  public HashedRow(RowKeys keys, @Nullable Object[] values) {
    this.keys = keys;
    this.values = values;
    rehash();
  }

  public @Nullable Object[] values() {
    return values;
  }

  /** Call it after changing the keys of a row that is in no map. */
  public void rehash() {
    hash = keys.hash(values);
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof HashedRow that && keys.equal(values, that.values);
  }

  @Override
  public int compareTo(HashedRow other) {
    return keys.compare(values, other.values);
  }
}
