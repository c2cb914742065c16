package dev.belfry.storage.commit;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** What a commit carries besides its changes, for the {@link Publisher} to act on. */
public interface Participant {
  /** About the most that it may add to the commit's log record. */
  int bytes();

  /** What the other members of a cluster need of it, once the publisher has been shown it. */
  byte[] encode();

  /** Whether there is more of it than {@link #encode} gives, too much to hold in memory. */
  boolean hasBulk();

  /** Writes that. */
  void writeBulk(DataOutputStream out) throws IOException;

  /** Takes back what it has prepared, since the commit has failed. */
  void abort();

  /** Prepares on one member what was encoded on another. */
  interface Decoder {
    /** Returns null if there is nothing to publish. The commit stands, so it must not refuse. */
    @Nullable
    Participant decode(byte[] encoded, DataInputStream bulk) throws IOException;
  }
}
