package dev.belfry.engine.transaction;

import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;

/** The last value that a session has had from each sequence. For one thread at a time. */
public final class DrawnValues {
  private final Map<Long, long[]> bySequence = new HashMap<>(0);
  private long lastSequenceOid;

  void drew(long sequenceOid, long value) {
    set(sequenceOid, value);
    lastSequenceOid = sequenceOid;
  }

  void set(long sequenceOid, long value) {
    bySequence.computeIfAbsent(sequenceOid, oid -> new long[1])[0] = value;
  }

  public OptionalLong of(long sequenceOid) {
    long[] value = bySequence.get(sequenceOid);
    return value == null ? OptionalLong.empty() : OptionalLong.of(value[0]);
  }

  public OptionalLong lastSequence() {
    return lastSequenceOid == 0 ? OptionalLong.empty() : OptionalLong.of(lastSequenceOid);
  }

  public void clear() {
    bySequence.clear();
    lastSequenceOid = 0;
  }
}
