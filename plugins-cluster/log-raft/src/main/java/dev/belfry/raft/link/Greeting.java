package dev.belfry.raft.link;

import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.Optional;

/**
 * What a caller says first, followed by its proof. The answer is the listener's proof. Names are as
 * {@link DataOutput#writeUTF} gives them.
 *
 * <pre>
 * version (4), random bytes (16), caller, callee, cluster id or nothing
 * </pre>
 */
record Greeting(int version, String caller, String callee, String cluster) {
  /** Covers everything that members send each other. */
  static final int VERSION = 1;

  static final int PROOF_BYTES = 32;

  private static final int RANDOM_BYTES = 16;
  private static final SecureRandom RANDOM = new SecureRandom();

  byte[] encode() {
    byte[] random = new byte[RANDOM_BYTES];
    RANDOM.nextBytes(random);
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    out.writeInt(version);
    out.write(random);
    out.writeUTF(caller);
    out.writeUTF(callee);
    out.writeUTF(cluster);
    return out.toByteArray();
  }

  static Greeting decode(byte[] bytes) throws IOException {
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
    int version = in.readInt();
    in.skipNBytes(RANDOM_BYTES);
    return new Greeting(version, in.readUTF(), in.readUTF(), in.readUTF());
  }

  /** Why a member does not talk to this caller, if that is so. */
  Optional<String> objection(String node, String ownCluster) {
    if (version != VERSION) {
      return Optional.of("member \"%s\" speaks format %d, and \"%s\" the %s format %d"
          .formatted(node, VERSION, caller, version > VERSION ? "newer" : "older", version));
    } else if (!callee.equals(node)) {
      return Optional.of("\"%s\" looks for member \"%s\" at the address of \"%s\""
          .formatted(caller, callee, node));
    } else if (!cluster.isEmpty() && !ownCluster.isEmpty() && !cluster.equals(ownCluster)) {
      return Optional.of("\"%s\" and \"%s\" are members of different clusters, %s and %s"
          .formatted(caller, node, cluster, ownCluster));
    }
    return Optional.empty();
  }
}
