package dev.belfry.engine.lock;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What a lock is on, whether or not it exists. Databases and trees draw ids from one series. */
public final class LockKey implements Comparable<LockKey> {
  private final long objectId;
  private final byte[] bytes;
  private final int hash;

  /** Only these can leave the table for a transaction's own keeping. */
  final boolean isEntry;

  private LockKey(long objectId, byte[] bytes, boolean isEntry) {
    this.isEntry = isEntry;
    this.objectId = objectId;
    this.bytes = bytes;
    this.hash = hash(objectId, bytes);
  }

  /** The name of a table or an index. */
  public static LockKey ofName(long databaseId, String name) {
    return ofName(databaseId, name.getBytes(UTF_8));
  }

  /** The name of anything else that a tree or database holds. */
  public static LockKey ofName(long objectId, byte[] name) {
    return new LockKey(objectId, name, false);
  }

  /** A primary key, or the unique part of a secondary index's key. */
  public static LockKey ofEntry(long treeId, byte[] key) {
    return new LockKey(treeId, key, true);
  }

  public long objectId() {
    return objectId;
  }

  /** Not a copy. */
  public byte[] bytes() {
    return bytes;
  }

  /** {@link Arrays#hashCode} multiplies by 31, which collides badly on big-endian counters. */
  private static int hash(long objectId, byte[] bytes) {
    int hash = Long.hashCode(objectId);
    for (byte b : bytes) {
      hash = hash * 257 + (b & 0xFF);
    }
    return hash;
  }

  @Override
  public int compareTo(LockKey other) {
    int order = Long.compare(objectId, other.objectId);
    return order != 0 ? order : Arrays.compareUnsigned(bytes, other.bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof LockKey that
        && objectId == that.objectId
        && Arrays.equals(bytes, that.bytes);
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
