package dev.belfry.raft;

import com.google.common.base.Splitter;
import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import dev.belfry.raft.link.Network;
import java.io.IOException;
import java.util.Set;
import java.util.TreeSet;

/**
 * What one member tells another of itself.
 *
 * @param cluster its cluster's id; empty while it has none
 * @param listed the names in its {@code belfry.cluster}
 * @param voters the members of its cluster, as far as it knows
 * @param term the latest that it has taken part in; {@link #NO_TERM} if it cannot tell
 */
record Introduction(
    String cluster, boolean hasData, Set<String> listed, Set<String> voters, long term) {
  static final long NO_TERM = -1;

  byte[] encode() {
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    out.writeUTF(cluster);
    out.writeBoolean(hasData);
    out.writeUTF(String.join(",", listed));
    out.writeUTF(String.join(",", voters));
    out.writeLong(term);
    return out.toByteArray();
  }

  static Introduction ask(Network network, String member) throws IOException {
    ByteArrayDataInput in =
        ByteStreams.newDataInput(network.call(member, Request.INTRODUCE, new byte[0]));
    return new Introduction(
        in.readUTF(), in.readBoolean(), names(in.readUTF()), names(in.readUTF()), in.readLong());
  }

  private static Set<String> names(String text) {
    return new TreeSet<>(Splitter.on(',').omitEmptyStrings().splitToList(text));
  }
}
