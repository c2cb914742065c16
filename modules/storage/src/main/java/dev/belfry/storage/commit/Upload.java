package dev.belfry.storage.commit;

import dev.belfry.api.BelfryException;
import dev.belfry.spi.log.Leadership;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/**
 * Cuts a stream into entries of the cluster's log, which each member collects in its
 * {@link Spools}. At most two parts are under way, so other commits never queue behind much. A
 * failure is unchecked, and means that nothing of it takes effect. For one thread.
 */
final class Upload extends OutputStream {
  private static final int FIRST_BUFFER_BYTES = 4 << 10;

  final long id;

  private final Leadership leadership;
  private final Supplier<BelfryException> deposed;
  private final Runnable checkStop;
  private CompletableFuture<Void> previous = CompletableFuture.completedFuture(null);
  private byte[] buffer = new byte[FIRST_BUFFER_BYTES];
  private int length;
  private long offset;

  Upload(long id, Leadership leadership, Supplier<BelfryException> deposed, Runnable checkStop) {
    this.id = id;
    this.leadership = leadership;
    this.deposed = deposed;
    this.checkStop = checkStop;
  }

  @Override
  public void write(int value) {
    makeRoom();
    buffer[length++] = (byte) value;
  }

  @Override
  public void write(byte[] bytes, int from, int count) {
    for (int done = 0; done < count; ) {
      makeRoom();
      int step = Math.min(count - done, buffer.length - length);
      System.arraycopy(bytes, from + done, buffer, length, step);
      length += step;
      done += step;
    }
  }

  /** Appends the bytes that are left, and does not wait for them. */
  CompletableFuture<Void> append(EntryFormat.Kind kind) {
    byte[] entry = EntryFormat.encode(new EntryFormat.Header(kind, id, offset), buffer, length);
    offset += length;
    length = 0;
    return leadership.append(entry).orElseThrow(deposed);
  }

  /** Lets the members delete what they have of it. Else the next leader's first group does. */
  static void discard(long id, Leadership leadership) {
    var unused = leadership.append(EntryFormat.encode(
        new EntryFormat.Header(EntryFormat.Kind.DISCARD, id, 0), new byte[0], 0));
  }

  /** Does that if there is anything to delete. */
  void discard() {
    if (offset > 0) {
      discard(id, leadership);
    }
  }

  private void makeRoom() {
    if (length < buffer.length) {
      return;
    }
    if (length < EntryFormat.PART_BYTES) {
      buffer = Arrays.copyOf(buffer, 4 * length);
      return;
    }
    checkStop.run();
    CompletableFuture<Void> sent = append(EntryFormat.Kind.PART);
    try {
      previous.join();
    } catch (CompletionException e) {
      throw deposed.get();
    }
    previous = sent;
  }
}
