package dev.belfry.benchmarks.soak;

import static com.google.common.base.Verify.verify;
import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;

import com.google.common.io.MoreFiles;
import dev.belfry.api.Belfry;
import dev.belfry.api.Management;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Swaps, checkpoints and backs up, in rounds that each end with the default plugins. */
final class Operator {
  private static final int REST_MILLIS = 700;

  private record Swap(String slot, String plugin) {}

  private static final List<Swap> ROUND = List.of(
      new Swap("queue", "memory"),
      new Swap("registry", "direct"),
      new Swap("index", "memory"),
      new Swap("scan", "handoff"),
      new Swap("registry", "database"),
      new Swap("index", "nbtree"),
      new Swap("queue", "paged"),
      new Swap("scan", "partition"),
      new Swap("registry", "channel"));

  private final Management management;
  private final Senders senders;
  private final Path backup;
  private int swaps;
  private int checkpoints;
  private int backups;

  Operator(Belfry belfry, Senders senders, Path backup) {
    this.management = belfry.management();
    this.senders = senders;
    this.backup = backup;
  }

  void makeRound(boolean swapping) throws InterruptedException, IOException {
    int backupStep = backups % ROUND.size(); // so that backups meet every plugin
    for (int step = 0; step < ROUND.size(); step++) {
      if (swapping) {
        management.usePlugin(ROUND.get(step).slot(), ROUND.get(step).plugin());
        swaps++;
      }
      Thread.sleep(REST_MILLIS);
      if (step == backupStep) {
        backUp();
      }
      if (step % 2 == 0) {
        management.checkpoint();
        checkpoints++;
      }
    }
  }

  private void backUp() throws IOException {
    long transfersBefore = senders.transfers();
    management.backup(backup);
    try (Belfry copy = Belfry.open(backup, Settings.defaults().with("belfry.jmx", "false"));
        ReadTransaction tx = copy.database("belfry").beginRead()) {
      Ledger.checkScans(tx);
      Ledger.checkTrees(tx);
      long transfers = tx.lastPosition(Ledger.JOURNAL);
      verify(
          transfers >= transfersBefore,
          "a backup has %s of %s transfers",
          transfers,
          transfersBefore);
    }
    MoreFiles.deleteRecursively(backup, ALLOW_INSECURE);
    backups++;
  }

  @Override
  public String toString() {
    return "swaps %d, checkpoints %d, backups %d".formatted(swaps, checkpoints, backups);
  }
}
