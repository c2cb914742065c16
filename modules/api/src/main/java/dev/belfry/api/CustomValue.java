package dev.belfry.api;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A value of a {@link CustomType}: its text, and a key that sorts as the value does. It is read,
 * compared and copied without the type's bundle, which only has to make it. Immutable. Values of an
 * ordered type are equal if their keys are, as {@code 1 day} and {@code 24:00:00} are.
 */
public final class CustomValue implements Comparable<CustomValue> {
  /** The longest key. */
  public static final int MAX_KEY_BYTES = 4096;

  private final CustomType type;
  private final byte[] key;
  private final String text;

  private CustomValue(CustomType type, byte[] key, String text) {
    this.type = type;
    this.key = key;
    this.text = text;
  }

  /**
   * For the bundle that has the type. Keys sort as unsigned bytes, and are empty if the type has no
   * order. Fails with {@link SqlState#LIMIT_EXCEEDED} for too long a key.
   */
  public static CustomValue of(CustomType type, byte[] key, String text) {
    if (key.length > MAX_KEY_BYTES) {
      throw new BelfryException(
          SqlState.LIMIT_EXCEEDED,
          "the key of a value of type %s has %d bytes; the limit is %d"
              .formatted(type, key.length, MAX_KEY_BYTES));
    }
    return new CustomValue(type, key.clone(), text);
  }

  /** Its type. */
  public CustomType type() {
    return type;
  }

  /** A copy of its key. */
  public byte[] key() {
    return key.clone();
  }

  /**
   * The texts of an array's elements, with null for NULL, in a list for each further dimension.
   * Fails with {@link SqlState#TYPE_MISMATCH} for any other value.
   */
  public List<@Nullable Object> elements() {
    if (!type.isArray()) {
      throw new BelfryException(SqlState.TYPE_MISMATCH, "type " + type + " is no array");
    }
    return ArrayText.split(text);
  }

  /**
   * By the order of their one type. Values too long for an index that agree in all that would fit
   * one come in no set order.
   */
  @Override
  public int compareTo(CustomValue other) {
    return type.isOrdered() ? Arrays.compareUnsigned(key, other.key) : text.compareTo(other.text);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CustomValue that
        && type.oid() == that.type.oid()
        && compareTo(that) == 0;
  }

  @Override
  public int hashCode() {
    return type.isOrdered() ? Arrays.hashCode(key) : text.hashCode();
  }

  /** Its text as PostgreSQL prints it by default, with instants in UTC. */
  @Override
  public String toString() {
    return text;
  }
}
