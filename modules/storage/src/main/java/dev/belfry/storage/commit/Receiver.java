package dev.belfry.storage.commit;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.spi.io.DiskErrors;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.Lock;

/**
 * Applies the entries of a cluster's log that no commit of this member is waiting for, through the
 * same pipeline as its own. For one thread at a time.
 */
public final class Receiver {
  private final Pipeline pipeline;
  private final Checkpointer checkpointer;
  private final DeltaFolder folder;

  /** Attaching and abandoning trees bypass the log that an index swap follows. */
  private final Lock betweenSwaps;

  private final Participant.Decoder participants;

  Receiver(
      Pipeline pipeline,
      Checkpointer checkpointer,
      DeltaFolder folder,
      Lock betweenSwaps,
      Participant.Decoder participants) {
    this.pipeline = pipeline;
    this.checkpointer = checkpointer;
    this.folder = folder;
    this.betweenSwaps = betweenSwaps;
    this.participants = participants;
  }

  /** Returns the changes that it has committed. After a failure the entry may be given again. */
  public List<Changes> apply(long index, ByteBuffer entry, Spools spools) {
    EntryFormat.Header header = EntryFormat.readHeader(entry);
    byte[] bytes = new byte[entry.remaining()];
    entry.get(bytes);
    try {
      switch (header.kind()) {
        case PART -> spools.add(index, header, bytes);
        case DISCARD -> spools.discard(header.id());
        case GROUP, FIRST_GROUP -> {
          return applyGroup(header, bytes, spools);
        }
      }
      return List.of();
    } catch (IOException e) {
      throw DiskErrors.failed("take a large commit from the cluster's log", e);
    }
  }

  /** Flushes this member's own log, and returns the last commit in it. */
  public long flush() {
    try (Version flushed = pipeline.acquireFlushedIfWritable()) {
      return flushed.commitNumber();
    }
  }

  private List<Changes> applyGroup(EntryFormat.Header header, byte[] last, Spools spools)
      throws IOException {
    InputStream whole = new ByteArrayInputStream(last);
    if (header.offset() > 0) {
      if (!spools.has(header.id())) {
        return List.of(); // A replay has begun inside it. If that is wrong, the next group tells.
      }
      whole = new SequenceInputStream(spools.read(header.id()), whole);
    }
    DataInputStream in = new DataInputStream(whole);
    long first = in.readLong();
    List<EntryFormat.Sent> sent = EntryFormat.readCommits(in);
    long expected = pipeline.peek().commitNumber() + 1;
    if (first > expected) {
      throw new BelfryException(
          SqlState.DATA_CORRUPTED,
          ("the cluster's log goes on with commit %d, but this member's data ends at commit %d."
                  + " Start this member again on an empty directory.")
              .formatted(first, expected - 1));
    }
    boolean isNewLeader = header.kind() == EntryFormat.Kind.FIRST_GROUP;
    // A crash may have left only the first commits of a group in this member's own log.
    List<EntryFormat.Sent> missing =
        sent.subList((int) Math.min(sent.size(), expected - first), sent.size());
    if (isNewLeader && !missing.isEmpty()) {
      abandonUnclaimed();
    }
    List<Changes> applied = missing.isEmpty() ? List.of() : commit(missing, spools);
    spools.discard(header.id());
    sent.forEach(commit -> spools.discard(commit.uploadId()));
    if (isNewLeader) {
      spools.discardAll();
    }
    return applied;
  }

  private void abandonUnclaimed() {
    Set<Long> unclaimed = pipeline.peek().unclaimedTreeIds;
    if (!unclaimed.isEmpty()) {
      betweenSwaps.lock();
      try {
        pipeline.amend(next -> next.abandon(unclaimed));
      } finally {
        betweenSwaps.unlock();
      }
    }
  }

  private List<Changes> commit(List<EntryFormat.Sent> sent, Spools spools) throws IOException {
    checkpointer.makeRoomInLog(() -> {});
    boolean claims = sent.stream().anyMatch(commit -> commit.uploadId() != 0);
    List<Commit> group = new ArrayList<>(sent.size());
    if (claims) {
      betweenSwaps.lock();
    }
    try {
      List<DataInputStream> bulks = new ArrayList<>(sent.size());
      for (EntryFormat.Sent commit : sent) {
        bulks.add(
            commit.uploadId() == 0
                ? new DataInputStream(InputStream.nullInputStream())
                : attachTrees(spools.read(commit.uploadId())));
      }
      if (claims) {
        checkpointer.checkpoint();
      }
      for (int i = 0; i < sent.size(); i++) {
        group.add(decode(sent.get(i), bulks.get(i)));
      }
      pipeline.commitReplicated(group);
    } catch (IOException | RuntimeException | Error e) {
      group.forEach(commit -> commit.fail(WriteGate.outcomeUnknown(e)));
      throw e;
    } finally {
      if (claims) {
        betweenSwaps.unlock();
      }
    }
    if (claims) {
      folder.wake();
    }
    return group.stream().map(Commit::changes).toList();
  }

  private Commit decode(EntryFormat.Sent commit, DataInputStream bulk) throws IOException {
    Changes changes = ChangesFormat.decode(commit.payload(), pipeline.peek().metadata());
    Participant participant =
        commit.participant().length == 0 ? null : participants.decode(commit.participant(), bulk);
    return Commit.replicated(changes, commit.payload(), participant);
  }

  /**
   * Returns the rest of the upload. A tree may be attached already, by this member as the leader or
   * before a crash. It is then the same tree, since its id was reserved.
   */
  private DataInputStream attachTrees(InputStream upload) throws IOException {
    DataInputStream in = new DataInputStream(upload);
    try (Version version = pipeline.acquire()) {
      Map<Long, BulkTree> trees = TreeFormat.read(in, version.home, version.unclaimedTreeIds);
      try {
        pipeline.amend(next -> next.attach(trees));
      } finally {
        trees.values().forEach(BulkTree::close);
      }
    }
    return in;
  }
}
