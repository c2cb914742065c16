package dev.belfry.storage.commit;

import dev.belfry.spi.index.Snapshot;
import dev.belfry.spi.index.Update;
import java.util.List;
import java.util.Set;

/**
 * What the trees of one version mean, which storage keeps without looking into it. Immutable, apart
 * from its sequences.
 */
public interface Metadata {
  /** The trees that it refers to. */
  Set<Long> treeIds();

  /** Returns what follows a change, and drops from {@code trees} those it no longer refers to. */
  Metadata apply(Change change, Update trees);

  /**
   * Is called at the end of recovery. If it is of an older format, it writes what the present one
   * keeps in the trees, and returns its successor, which is then checkpointed. Else it returns
   * itself.
   */
  Metadata upgrade(Update trees);

  /** Replays a logged value of a sequence, which may have been dropped since. */
  void advanceSequence(long sequenceId, long last);

  /**
   * The positions that a new leader logs first. They must prevail over whatever an earlier leader
   * has done to its sequences and not committed.
   */
  List<Changes.SequenceValue> positionsForNewLeader();

  /** What a checkpoint or a backup stores beside the trees, for a {@link Decoder}. */
  byte[] encode(long commitNumber, Set<Long> unclaimedTreeIds);

  /** Reads the change that fills the rest of a log record. */
  Change decodeChange(byte[] record, int offset);

  /** One commit's change of the metadata. */
  interface Change {
    /** Its bytes in the log, which are never empty. */
    byte[] encode();

    /** Whether its commit must be the only one of its group. */
    boolean commitsAlone();
  }

  /** Reads what {@link #encode} wrote. */
  interface Decoder {
    /** The bytes are empty for a store that has never been checkpointed. */
    Saved decode(byte[] bytes, Snapshot trees, String location);
  }

  /** A checkpoint's metadata, and the last commit that it and its trees hold. */
  record Saved(long commitNumber, Set<Long> unclaimedTreeIds, Metadata metadata) {}
}
