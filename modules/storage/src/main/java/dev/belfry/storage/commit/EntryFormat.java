package dev.belfry.storage.commit;

import dev.belfry.spi.io.DiskErrors;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * The entries of a cluster's log. Whatever is too long for one is cut into parts, which share an
 * id. Numbers are big-endian.
 *
 * <pre>
 * entry    version (1), kind (1), id (8), offset of its bytes among all those of that id (8), bytes
 * group    first commit (8), commits (4), each: id of its upload or 0 (8),
 *          length (4), {@link ChangesFormat changes}, length (4), what its participant encodes
 * upload   {@link TreeFormat trees}, and then its participant's bulk
 * </pre>
 */
final class EntryFormat {
  static final int HEADER_BYTES = 18;
  static final int PART_BYTES = 1 << 20;

  private static final byte VERSION = 1;
  private static final byte[] NO_BYTES = {};

  /** In the order of their codes. */
  enum Kind {
    /** Bytes of an upload, or of a group but for its last. */
    PART,
    /** Says that an upload will never be claimed. */
    DISCARD,
    /** The last bytes of a group. */
    GROUP,
    /** The same for a leader's first, after which nothing of earlier leaders will be claimed. */
    FIRST_GROUP
  }

  record Header(Kind kind, long id, long offset) {}

  /** A commit as it travels. */
  @SuppressWarnings("ArrayRecordComponent")
  record Sent(long uploadId, byte[] payload, byte[] participant) {}

  private EntryFormat() {}

  @SuppressWarnings("EnumOrdinal")
  static byte[] encode(Header header, byte[] bytes, int length) {
    return ByteBuffer.allocate(HEADER_BYTES + length)
        .put(VERSION)
        .put((byte) header.kind().ordinal())
        .putLong(header.id())
        .putLong(header.offset())
        .put(bytes, 0, length)
        .array();
  }

  /** Leaves the entry at its bytes. */
  static Header readHeader(ByteBuffer entry) {
    int version = entry.get();
    if (version > VERSION) {
      throw DiskErrors.newerFormat("an entry of the cluster's log", version, VERSION);
    }
    return new Header(Kind.values()[entry.get()], entry.getLong(), entry.getLong());
  }

  static void writeGroup(List<Commit> group, DataOutputStream out) throws IOException {
    out.writeLong(group.get(0).number);
    out.writeInt(group.size());
    for (Commit commit : group) {
      out.writeLong(commit.uploadId);
      writeBytes(commit.payload, out);
      writeBytes(commit.participant == null ? NO_BYTES : commit.participant.encode(), out);
    }
  }

  /** Reads what follows the number of a group's first commit. */
  static List<Sent> readCommits(DataInputStream in) throws IOException {
    List<Sent> commits = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      commits.add(new Sent(in.readLong(), readBytes(in), readBytes(in)));
    }
    return commits;
  }

  static void writeBytes(byte[] bytes, DataOutputStream out) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  static byte[] readBytes(DataInputStream in) throws IOException {
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    return bytes;
  }
}
