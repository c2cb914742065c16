package dev.belfry.storage.commit;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import java.util.ArrayList;
import java.util.List;

/**
 * The log records that a new store has yet to catch up on. Overflow fails the swap, not a commit.
 */
final class Backlog {
  /** An array's header and its place in the list. */
  private static final int RECORD_OVERHEAD_BYTES = 24;

  private final long maxBytes;

  @GuardedBy("this")
  private List<byte[]> records = new ArrayList<>();

  @GuardedBy("this")
  private long bytes;

  Backlog(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  synchronized void add(List<byte[]> group) {
    for (byte[] payload : group) {
      bytes += payload.length + RECORD_OVERHEAD_BYTES;
    }
    if (bytes > maxBytes) {
      records.clear();
    } else {
      records.addAll(group);
    }
  }

  synchronized List<byte[]> take() {
    if (bytes > maxBytes) {
      throw new BelfryException(
          SqlState.LIMIT_EXCEEDED,
          ("more than %d bytes, an eighth of the heap, were committed while the data was being"
                  + " copied. Swap when fewer writes are coming in.")
              .formatted(maxBytes));
    }
    List<byte[]> taken = records;
    records = new ArrayList<>();
    bytes = 0;
    return taken;
  }
}
