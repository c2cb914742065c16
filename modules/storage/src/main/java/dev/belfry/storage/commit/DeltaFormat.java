package dev.belfry.storage.commit;

import dev.belfry.spi.io.DiskErrors;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Puts a version's deltas in front of a checkpoint's metadata, if it has any. Numbers are
 * big-endian.
 *
 * <pre>
 * BELFRYDL, version (4), deltas (4), each: tree id (8), delta's id (8), marked (1), stamp (8)
 * </pre>
 */
final class DeltaFormat {
  private static final long MAGIC = 0x42454c465259444cL;
  private static final int VERSION = 1;
  private static final int HEADER_BYTES = 16;
  private static final int DELTA_BYTES = 25;

  private DeltaFormat() {}

  static byte[] prepend(List<Delta> deltas, byte[] metadata) {
    if (deltas.isEmpty()) {
      return metadata;
    }
    ByteBuffer out =
        ByteBuffer.allocate(HEADER_BYTES + deltas.size() * DELTA_BYTES + metadata.length);
    out.putLong(MAGIC).putInt(VERSION).putInt(deltas.size());
    for (Delta delta : deltas) {
      out.putLong(delta.treeId()).putLong(delta.deltaId());
      out.put((byte) (delta.marked() ? 1 : 0)).putLong(delta.stamp());
    }
    return out.put(metadata).array();
  }

  /** Reads the deltas, and leaves {@code in} at the metadata. */
  static List<Delta> read(ByteBuffer in, String location) {
    if (in.remaining() < HEADER_BYTES || in.getLong(0) != MAGIC) {
      return List.of();
    }
    int version = in.position(Long.BYTES).getInt();
    if (version != VERSION) {
      throw DiskErrors.newerFormat("the list of deltas in " + location, version, VERSION);
    }
    List<Delta> deltas = new ArrayList<>();
    for (int left = in.getInt(); left > 0; left--) {
      deltas.add(new Delta(in.getLong(), in.getLong(), in.get() != 0, in.getLong()));
    }
    return List.copyOf(deltas);
  }
}
