package dev.belfry.storage.commit;

import dev.belfry.spi.index.Snapshot;
import dev.belfry.spi.io.Directory;
import dev.belfry.storage.log.LogReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Brings a store from its last checkpoint to the end of the log. */
final class Recovery {
  /** Records are applied as one version per this many bytes, which spares page copies. */
  private static final int BATCH_BYTES = 1 << 20;

  private final List<byte[]> batch = new ArrayList<>();
  private long batchBytes;
  private Version version;

  private Recovery(Version checkpointed) {
    this.version = checkpointed;
  }

  /**
   * Returns the newest version, checkpointed. What was replayed may have been only in the operating
   * system's cache, so it must not be served before that.
   */
  static Version recover(OpenStore home, Directory log, Metadata.Decoder decoder, boolean isMember)
      throws IOException {
    Snapshot snapshot = home.store.snapshot();
    ByteBuffer stored = ByteBuffer.wrap(home.store.metadata());
    List<Delta> deltas = DeltaFormat.read(stored, log.location());
    byte[] metadata = new byte[stored.remaining()];
    stored.get(metadata);
    Metadata.Saved saved = decoder.decode(metadata, snapshot, log.location());
    Version checkpointed = new Version(
        home, snapshot, saved.commitNumber(), saved.metadata(), saved.unclaimedTreeIds(), deltas);
    Recovery recovery = new Recovery(checkpointed);
    LogReader.replay(log, saved.commitNumber(), recovery::replay);
    recovery.applyBatch();
    boolean upgraded = recovery.finish(isMember);
    Version recovered = recovery.version;
    if (upgraded || recovered.commitNumber() > saved.commitNumber()) {
      home.store.checkpoint(recovered.snapshot, recovered.encodeMetadata());
    }
    return recovered;
  }

  /** Applies logged records to the newest version of a store, which this closes if it succeeds. */
  static Version replayOnto(Version newest, List<byte[]> records, UnaryOperator<Changes> filter) {
    NextVersion next = new NextVersion(newest);
    records.forEach(
        payload -> next.apply(filter.apply(ChangesFormat.decode(payload, newest.metadata()))));
    Version replayed = next.finish();
    newest.close();
    return replayed;
  }

  private void replay(byte[] payload) {
    batch.add(payload);
    batchBytes += payload.length;
    if (batchBytes >= BATCH_BYTES) {
      applyBatch();
    }
  }

  private void applyBatch() {
    version = replayOnto(version, batch, UnaryOperator.identity());
    batch.clear();
    batchBytes = 0;
  }

  /**
   * Drops the trees that nothing has claimed, unless a cluster's log still may. Returns whether the
   * format was upgraded.
   */
  private boolean finish(boolean isMember) {
    try (Version replayed = version) {
      NextVersion next = new NextVersion(replayed);
      if (!isMember) {
        next.abandon(replayed.unclaimedTreeIds);
      }
      boolean upgraded = next.upgrade();
      version = next.finish();
      return upgraded;
    }
  }
}
