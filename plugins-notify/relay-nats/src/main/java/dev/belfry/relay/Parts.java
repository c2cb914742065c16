package dev.belfry.relay;

import io.nats.client.Connection;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Cuts a batch into messages, and puts it together again. NATS limits a message, by default to less
 * than Belfry's largest payload. For one thread.
 *
 * <pre>
 * version:1  sender:8  attempt:8  part:4  parts:4  bytes of the batch
 * </pre>
 */
final class Parts {
  private static final byte VERSION = 1;
  private static final int HEADER_BYTES = 1 + 2 * Long.BYTES + 2 * Integer.BYTES;

  /** NATS counts its own headers in a message's size. */
  private static final int NATS_HEADER_BYTES = 256;

  /** Twice what a listener's poll can return, with a header for each entry. */
  private static final int MAX_BATCH_BYTES = 8 << 20;

  /** The batches that may be incomplete at once, before the oldest is given up. */
  private static final int MAX_INCOMPLETE = 64;

  /** One message, with an id that no other has. */
  @SuppressWarnings("ArrayRecordComponent") // never compared, and not worth a copy
  record Part(String id, byte[] bytes) {}

  /** A message that is no part of a batch, or a batch that had to be given up. */
  static final class Unreadable extends Exception {
    private static final long serialVersionUID = 1;
  }

  private static final class Incomplete {
    final long attempt;
    final long firstSequence;
    final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    int nextPart;

    Incomplete(long attempt, long firstSequence) {
      this.attempt = attempt;
      this.firstSequence = firstSequence;
    }
  }

  /** By sender, the oldest first. */
  private final Map<Long, Incomplete> incomplete = new LinkedHashMap<>();

  static List<Part> of(Batch batch, Connection connection) throws IOException {
    int room = (int)
        Math.min(MAX_BATCH_BYTES, connection.getMaxPayload() - NATS_HEADER_BYTES - HEADER_BYTES);
    if (room < NATS_HEADER_BYTES) {
      throw new IOException("the server's max_payload is too small. Raise it to 1 kB or more.");
    }
    return of(batch, room);
  }

  static List<Part> of(Batch batch, int room) {
    byte[] bytes = batch.encode();
    long attempt = ThreadLocalRandom.current().nextLong();
    int count = (bytes.length + room - 1) / room;
    List<Part> parts = new ArrayList<>(count);
    for (int part = 0; part < count; part++) {
      int length = Math.min(room, bytes.length - part * room);
      ByteBuffer message = ByteBuffer.allocate(HEADER_BYTES + length)
          .put(VERSION)
          .putLong(batch.sender())
          .putLong(attempt)
          .putInt(part)
          .putInt(count)
          .put(bytes, part * room, length);
      parts.add(new Part(batch.sender() + "-" + attempt + "-" + part, message.array()));
    }
    return parts;
  }

  /**
   * Takes a message, and returns the batch that it completes. A sender's new attempt replaces its
   * unfinished one.
   *
   * @param sequence its place in a stream, if it is from one
   * @throws IOException if it is from a later release, which must not be passed over
   */
  Optional<Batch> add(byte[] message, long sequence) throws Unreadable, IOException {
    if (message.length < HEADER_BYTES || message[0] < VERSION) {
      throw new Unreadable();
    }
    ByteBuffer in = ByteBuffer.wrap(message);
    byte version = in.get();
    if (version > VERSION) {
      throw new IOException("a node sends format %d, and this one reads only %d. Upgrade it."
          .formatted(version, VERSION));
    }
    long sender = in.getLong();
    long attempt = in.getLong();
    int part = in.getInt();
    int parts = in.getInt();
    Incomplete batch = incomplete.get(sender);
    if (part == 0 && (batch == null || batch.attempt != attempt)) {
      incomplete.remove(sender);
      batch = new Incomplete(attempt, sequence);
      incomplete.put(sender, batch);
    }
    if (batch == null || batch.attempt != attempt || batch.nextPart != part) {
      return Optional.empty(); // a repeat, or the rest of a batch whose start has gone
    }
    batch.bytes.write(message, HEADER_BYTES, in.remaining());
    if (++batch.nextPart >= parts) {
      incomplete.remove(sender);
      return Optional.of(Batch.decode(batch.bytes.toByteArray()).orElseThrow(Unreadable::new));
    }
    if (batch.bytes.size() > MAX_BATCH_BYTES) {
      incomplete.remove(sender);
      throw new Unreadable();
    }
    if (incomplete.size() > MAX_INCOMPLETE) {
      incomplete.remove(incomplete.keySet().iterator().next());
      throw new Unreadable();
    }
    return Optional.empty();
  }

  /** The sequence after which a reader that starts afresh would rebuild what is held here. */
  long resumeAfter(long lastRead) {
    return incomplete.values().stream()
        .mapToLong(batch -> batch.firstSequence - 1)
        .min()
        .orElse(lastRead);
  }
}
