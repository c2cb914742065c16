package dev.belfry.sql.live.step;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A row that equals only those which print alike. Its order is arbitrary, but total. */
final class Tuple implements Comparable<Tuple> {

  /** Its own object, an entry of a map and a count. */
  static final int ENTRY_BYTES = 96;

  final @Nullable Object[] values;

  private final @Nullable Object[] identity;

  /** The identity has only values of comparable classes. */
  Tuple(@Nullable Object[] values, @Nullable Object[] identity) {
    this.values = values;
    this.identity = identity;
  }

  @Override
  @SuppressWarnings("unchecked") // each position has values of one class
  public int compareTo(Tuple other) {
    int sign = 0;
    for (int i = 0; i < identity.length && sign == 0; i++) {
      Object own = identity[i];
      Object theirs = other.identity[i];
      sign = own == null || theirs == null
          ? Boolean.compare(own == null, theirs == null)
          : ((Comparable<Object>) own).compareTo(theirs);
    }
    return sign;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Tuple that && Arrays.equals(identity, that.identity);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(identity);
  }
}
