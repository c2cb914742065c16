package dev.belfry.nbtree;

import static dev.belfry.nbtree.Numbers.TREE;
import static dev.belfry.nbtree.Numbers.VALUE_BYTES;
import static dev.belfry.testkit.IndexContract.key;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.api.SqlState;
import dev.belfry.spi.index.LeafCursor;
import dev.belfry.spi.index.Snapshot;
import dev.belfry.spi.io.Checksums;
import dev.belfry.spi.io.DiskFile;
import dev.belfry.testkit.SimulatedDisk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** Faults of the disk that are particular to this file format and cache. */
class FaultTest {
  private static final int ROWS = 20_000;

  @Test
  void aFullDiskRefusesRoomOnlyOnceTheCacheIsFullAndServesReads() {
    try (Numbers numbers = Numbers.create("128kB").load(ROWS)) {
      numbers.disk.fillUp();
      numbers.put(0, VALUE_BYTES);
      numbers.store.ensureRoom();
      for (int i = 0; i < ROWS; i += 100) {
        numbers.put(i, VALUE_BYTES);
      }
      assertThatThrownBy(numbers.store::ensureRoom)
          .hasToString("dev.belfry.api.BelfryException: 53100: the page cache is full of changes"
              + " that cannot be saved: cannot write to simulated:/pages: No space left on device");
      numbers.read(tree -> Numbers.assertLoaded(tree, ROWS));
      numbers.disk.freeSpace();
      numbers.store.ensureRoom();
      assertThat(numbers.statistic("cache_bytes")).isEqualTo(128 << 10);
      numbers.read(tree -> Numbers.assertLoaded(tree, ROWS));
    }
  }

  @Test
  void aBuildThatFailsOrIsDiscardedLeavesNothing() {
    try (Numbers numbers = Numbers.create("1MB")) {
      long empty = numbers.disk.usedBytes();
      numbers.build(ROWS).close();
      assertThat(numbers.disk.usedBytes()).isEqualTo(empty);
      numbers.disk.limitTo(500_000);
      assertThatThrownBy(() -> numbers.build(ROWS)).hasMessageContaining("No space left");
      assertThat(numbers.disk.usedBytes()).isEqualTo(empty);
    }
  }

  @Test
  void noCheckpointFollowsAFailedFlush() {
    try (Numbers numbers = Numbers.create("128kB").load(ROWS)) {
      numbers.put(ROWS, VALUE_BYTES);
      numbers.disk.failFlushes(path -> true);
      assertThatThrownBy(numbers::checkpoint).hasMessageContaining("Input/output error");
      numbers.disk.heal();
      assertThatThrownBy(numbers::checkpoint).hasMessageContaining("restart");
      assertThatThrownBy(numbers.store::ensureRoom).hasMessageContaining("restart");
      numbers.read(tree -> Numbers.assertLoaded(tree, ROWS + 1));
      try (Numbers reopened = Numbers.open(numbers.disk.image())) {
        reopened.read(tree -> Numbers.assertLoaded(tree, ROWS));
      }
    }
  }

  /** The disk itself tears between sectors, so failed writes stand in for tears within one. */
  @Test
  void checkpointsThatFailAtAnyTwoStepsLeaveAWholeOne() {
    for (int first = 0; first < 8; first++) {
      for (int second = 0; second < 8; second++) {
        try (Numbers numbers = Numbers.create("128kB").load(10)) {
          int saved = 10;
          for (int failingStep : new int[] {first, second}) {
            numbers.read(tree -> numbers.put(tree.size(), VALUE_BYTES));
            long step = numbers.disk.steps() + failingStep;
            numbers.disk.beforeEachStep(now -> numbers.disk.failWrites(path -> now == step));
            try (Snapshot snapshot = numbers.store.snapshot()) {
              numbers.store.checkpoint(snapshot, new byte[0]);
              saved = (int) snapshot.tree(TREE).size();
            } catch (RuntimeException e) {
              assertThat(e).hasMessageContaining("Input/output error");
            }
          }
          int atLeast = saved;
          try (Numbers reopened = Numbers.open(numbers.disk.image())) {
            reopened.read(tree -> {
              assertThat(tree.size()).isBetween((long) atLeast, 12L);
              Numbers.assertLoaded(tree, (int) tree.size());
            });
          }
        }
      }
    }
  }

  @Test
  void checkFindsDamageThatTheCacheHides() {
    try (Numbers numbers = Numbers.create("64MB").load(ROWS)) {
      numbers.read(tree -> {
        Numbers.assertLoaded(tree, ROWS);
        numbers.disk.flipByte("pages", 10L * Page.BYTES + 77);
        numbers.disk.flipByte("pages", 4096 + 13);
        Numbers.assertLoaded(tree, ROWS);
        assertThat(tree.check())
            .satisfiesExactly(
                fault -> assertThat(fault).contains("pages is damaged at offset 4096"),
                fault -> assertThat(fault).contains("pages is damaged at offset 81920"));
      });
    }
  }

  @Test
  void checkFindsEachKindOfWrongStructure() {
    assertThat(faultsAfter(page -> Page.setLeft(page, 3))).anyMatch(containing("left link"));
    assertThat(faultsAfter(page -> Page.setRight(page, 0))).anyMatch(containing("right link"));
    assertThat(faultsAfter(page -> Page.remove(page, 0))).anyMatch(containing("miscounted"));
    assertThat(faultsAfter(page -> page[Page.END - 1]++)).anyMatch(containing("high key"));
    assertThat(faultsAfter(page -> page[Page.slots(page) + 7]++)).anyMatch(containing("head"));
    assertThat(faultsAfter(page -> page[Page.suffixAt(page, Page.slots(page), 5)]++))
        .anyMatch(containing("out of order"));
  }

  @Test
  void aNewerFormatOrAForeignFileIsRefusedUntouched() throws IOException {
    Numbers numbers = Numbers.create("1MB");
    numbers.close();
    SimulatedDisk disk = numbers.disk;
    try (DiskFile file = disk.root().open("pages")) {
      byte[] header = new byte[32];
      file.read(0, header, 0, header.length);
      ByteBuffer fields = ByteBuffer.wrap(header).order(LITTLE_ENDIAN).putInt(8, 2);
      fields.putInt(28, Checksums.of(header, 0, 28));
      file.write(0, header, 0, header.length);
      assertRefusedUntouched(disk, SqlState.NOT_SUPPORTED);
      file.write(0, new byte[Page.BYTES], 0, Page.BYTES);
      assertRefusedUntouched(disk, SqlState.DATA_CORRUPTED);
      file.truncate(10);
      assertRefusedUntouched(disk, SqlState.DATA_CORRUPTED);
    }
  }

  @Test
  void aFailedUpdateLeavesSnapshotsReadableAndIsTheLast() {
    try (Numbers numbers = Numbers.create("128kB").load(ROWS)) {
      numbers.disk.failReads(path -> true);
      assertThatThrownBy(() -> numbers.put(5, 8)).hasMessageContaining("cannot read offset");
      numbers.disk.heal();
      numbers.read(tree -> Numbers.assertLoaded(tree, ROWS));
      assertThatThrownBy(() -> numbers.put(5, 8)).hasMessageContaining("did not finish");
    }
  }

  private static void assertRefusedUntouched(SimulatedDisk disk, String code) {
    long changes = disk.steps() - disk.flushes();
    assertThatThrownBy(() -> Numbers.open(disk)).asString().contains(code, "pages");
    assertThat(disk.steps() - disk.flushes()).isEqualTo(changes);
  }

  /** Spoils a leaf that is only in memory, as a bug would, so that no checksum gives it away. */
  private static List<String> faultsAfter(Consumer<byte[]> damage) {
    List<String> faults = new ArrayList<>();
    try (Numbers numbers = Numbers.create("1MB").load(1000)) {
      numbers.put(200, VALUE_BYTES);
      numbers.read(tree -> {
        try (LeafCursor cursor = tree.cursor()) {
          cursor.seek(key(200), Long.BYTES);
          damage.accept(cursor.bytes());
        }
        faults.addAll(tree.check());
      });
    }
    return faults;
  }

  private static Predicate<String> containing(String text) {
    return fault -> fault.contains(text);
  }
}
