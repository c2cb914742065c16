package dev.belfry.engine.commit;

import dev.belfry.engine.catalog.CatalogFormat;
import dev.belfry.engine.catalog.CatalogFormat.Saved;
import dev.belfry.engine.log.LogReader;
import dev.belfry.spi.io.Directory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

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
  static Version recover(OpenStore home, Directory log) throws IOException {
    Saved saved = CatalogFormat.decode(home.store.metadata(), log.location());
    Version checkpointed =
        new Version(home, home.store.snapshot(), saved.commitNumber(), saved.catalog());
    Recovery recovery = new Recovery(checkpointed);
    LogReader.replay(log, saved.commitNumber(), recovery::replay);
    recovery.applyBatch();
    recovery.dropUnclaimedTrees();
    Version recovered = recovery.version;
    if (recovered.commitNumber() > saved.commitNumber()) {
      home.store.checkpoint(recovered.snapshot, recovered.metadata());
    }
    return recovered;
  }

  /** Applies logged records to the newest version of a store, which this closes if it succeeds. */
  static Version replayOnto(Version newest, List<byte[]> records) {
    NextVersion next = new NextVersion(newest);
    records.forEach(payload -> next.apply(ChangesFormat.decode(payload)));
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
    version = replayOnto(version, batch);
    batch.clear();
    batchBytes = 0;
  }

  private void dropUnclaimedTrees() {
    try (Version replayed = version) {
      NextVersion next = new NextVersion(replayed);
      next.abandon(replayed.catalog().unclaimedTreeIds());
      version = next.finish();
    }
  }
}
