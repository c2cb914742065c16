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
final class BatchParts {
  private static final byte VERSION = 1;

  /** No format will go beyond this, so that stray text is not waited on as a later release's. */
  private static final byte LAST_VERSION = 8;

  private static final int HEADER_BYTES = 1 + 2 * Long.BYTES + 2 * Integer.BYTES;

  /** NATS counts its own headers in a message's size. */
  private static final int NATS_HEADER_BYTES = 256;

  /** Twice what a listener's poll can return, with a header for each entry. */
  private static final int MAX_BATCH_BYTES = 8 << 20;

  /** The batches that may be incomplete at once, before the oldest is given up. */
  private static final int MAX_INCOMPLETE = 64;

  /** One sender's share of them: the attempt under way, and those that dead connections left. */
  private static final int MAX_ATTEMPTS = 8;

  /** One message, with an id that it shares only with those that make it needless. */
  @SuppressWarnings("ArrayRecordComponent") // never compared, and not worth a copy
  record Part(String id, byte[] bytes) {}

  /** A message that is no part of a batch, or a batch that had to be given up. */
  static final class Unreadable extends Exception {
    private static final long serialVersionUID = 1;
  }

  private record Attempt(long sender, long number) {}

  private static final class Incomplete {
    final long through;
    final long firstSequence;
    final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    int nextPart;

    Incomplete(long through, long firstSequence) {
      this.through = through;
      this.firstSequence = firstSequence;
    }
  }

  /** The oldest first. */
  private final Map<Attempt, Incomplete> incomplete = new LinkedHashMap<>();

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
      // A part must not be dropped for one of an earlier attempt, which readers may have given up.
      String id = count == 1
          ? batch.sender() + ":" + batch.through() + ":" + batch.entries().size()
          : batch.sender() + "-" + attempt + "-" + part;
      parts.add(new Part(id, message.array()));
    }
    return parts;
  }

  /**
   * Takes a message, and returns the batch that it completes. An unfinished attempt is given up
   * when another has come as far, and not when another starts: that may be an old one, which a dead
   * connection has delivered late.
   *
   * @param sequence its place in a stream, if it is from one
   * @throws IOException if it is from a later release, which must not be passed over
   */
  Optional<Batch> add(byte[] message, long sequence) throws Unreadable, IOException {
    if (message.length < HEADER_BYTES || message[0] < VERSION || message[0] > LAST_VERSION) {
      throw new Unreadable();
    }
    ByteBuffer in = ByteBuffer.wrap(message);
    byte version = in.get();
    if (version > VERSION) {
      throw new IOException("a node sends format %d, and this one reads only %d. Upgrade it."
          .formatted(version, VERSION));
    }
    Attempt attempt = new Attempt(in.getLong(), in.getLong());
    int part = in.getInt();
    int parts = in.getInt();
    Incomplete batch = incomplete.get(attempt);
    if (part == 0 && batch == null) {
      if (in.remaining() < Batch.HEADER_BYTES) {
        throw new Unreadable();
      }
      batch = new Incomplete(in.getLong(HEADER_BYTES + Batch.THROUGH_OFFSET), sequence);
      incomplete.put(attempt, batch);
    }
    if (batch == null || batch.nextPart != part) {
      return Optional.empty(); // a repeat, or the rest of a batch whose start has gone
    }
    batch.bytes.write(message, HEADER_BYTES, in.remaining());
    if (++batch.nextPart >= parts) {
      incomplete.remove(attempt);
      Batch whole = Batch.decode(batch.bytes.toByteArray()).orElseThrow(Unreadable::new);
      incomplete
          .entrySet()
          .removeIf(other -> other.getKey().sender() == attempt.sender()
              && other.getValue().through <= whole.through());
      return Optional.of(whole);
    }
    if (batch.bytes.size() > MAX_BATCH_BYTES) {
      incomplete.remove(attempt);
      throw new Unreadable();
    }
    List<Attempt> ofSender = incomplete.keySet().stream()
        .filter(other -> other.sender() == attempt.sender())
        .toList();
    if (ofSender.size() > MAX_ATTEMPTS) {
      incomplete.remove(ofSender.get(0));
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
