package dev.belfry.storage.stage;

import org.jspecify.annotations.Nullable;

/** A staged entry, or the deletion of one. Neither array is written to after this is made. */
public final class Change {
  private final byte[] key;
  private final byte @Nullable [] value;

  public Change(byte[] key, byte @Nullable [] value) {
    this.key = key;
    this.value = value;
  }

  public byte[] key() {
    return key;
  }

  /** The new value; null for a deletion. */
  public byte @Nullable [] value() {
    return value;
  }

  /** The length of key and value together. */
  public int bytes() {
    return key.length + (value == null ? 0 : value.length);
  }
}
