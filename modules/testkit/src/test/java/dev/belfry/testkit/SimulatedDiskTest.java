package dev.belfry.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.spi.io.DiskFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SimulatedDiskTest {
  private final SimulatedDisk disk = new SimulatedDisk(1);

  @Test
  void aCrashKeepsAnySubsetOfUnflushedSectorsAndNothingElseChanges() throws IOException {
    DiskFile file = lastingFile(2048);
    file.write(100, filled(2, 900), 0, 900);
    Set<List<Byte>> outcomes = new HashSet<>();
    for (int i = 0; i < 200; i++) {
      byte[] bytes = read(disk.image());
      outcomes.add(List.of(bytes[99], bytes[100], bytes[511], bytes[512], bytes[1000]));
    }
    assertThat(outcomes)
        .extracting(String::valueOf)
        .containsExactlyInAnyOrder(
            "[1, 1, 1, 1, 1]", "[1, 2, 2, 1, 1]", "[1, 1, 1, 2, 1]", "[1, 2, 2, 2, 1]");
  }

  @Test
  void aRenameIsUndoneWholeUntilItsDirectoryIsFlushed() throws IOException {
    lastingFile(1);
    disk.root().rename("f", "g");
    assertThat(listings()).containsExactlyInAnyOrder(List.of("f"), List.of("g"));
    disk.root().flush();
    assertThat(listings()).containsExactly(List.of("g"));
  }

  @Test
  void aKillKeepsWritesUnflushed() throws IOException {
    DiskFile file = lastingFile(1);
    file.write(0, filled(2, 1), 0, 1);
    SimulatedDisk restarted = disk.kill();
    assertThatThrownBy(file::flush).hasMessageContaining("crashed");
    assertThat(read(restarted)).containsExactly(2);
    assertThat(firstBytes(restarted)).containsExactlyInAnyOrder(1, 2);
  }

  @Test
  void aLaterFlushDoesNotSaveWhatAFailedOneCovered() throws IOException {
    DiskFile file = lastingFile(50 * 512);
    for (int sector = 0; sector < 50; sector++) {
      file.write(sector * 512L, filled(2, 512), 0, 512);
      disk.failFlushes("f"::equals);
      assertThatThrownBy(file::flush).hasMessage("Input/output error");
    }
    disk.heal();
    file.flush();
    assertThat(read(disk)).containsOnly(2);
    assertThat(read(disk.crash())).containsOnly(1, 2);
  }

  @Test
  void crashesAtTheChosenStep() throws IOException {
    DiskFile file = lastingFile(1);
    disk.crashAtStep(disk.steps() + 1);
    file.write(0, filled(2, 1), 0, 1);
    assertThatThrownBy(file::flush).hasMessageContaining("crashed");
    assertThat(disk.hasCrashed()).isTrue();
    assertThat(firstBytes(disk)).containsExactlyInAnyOrder(1, 2);
  }

  @Test
  void aFullDiskTakesOverwritesButNoGrowth() throws IOException {
    DiskFile file = lastingFile(10);
    disk.fillUp();
    file.write(0, filled(2, 10), 0, 10);
    assertThatThrownBy(() -> file.write(5, filled(3, 10), 0, 10))
        .hasMessage("No space left on device");
    disk.freeSpace();
    file.truncate(2);
    file.write(4, filled(4, 1), 0, 1);
    assertThat(read(disk)).containsExactly(2, 2, 0, 0, 4);
  }

  @Test
  void countsOpenFilesAndGrantsALockOnce() throws IOException {
    try (DiskFile file = lastingFile(1);
        Closeable lock = disk.root().tryLock("lock").orElseThrow()) {
      assertThat(disk.openFiles()).isOne();
      assertThat(disk.root().tryLock("lock")).isEmpty();
    }
    assertThat(disk.openFiles()).isZero();
    assertThat(disk.root().tryLock("lock")).isPresent();
  }

  private DiskFile lastingFile(int size) throws IOException {
    DiskFile file = disk.root().create("f");
    file.write(0, filled(1, size), 0, size);
    file.flush();
    disk.root().flush();
    return file;
  }

  private Set<List<String>> listings() throws IOException {
    Set<List<String>> listings = new HashSet<>();
    for (int i = 0; i < 50; i++) {
      listings.add(disk.image().root().list());
    }
    return listings;
  }

  private static Set<Integer> firstBytes(SimulatedDisk disk) throws IOException {
    Set<Integer> values = new HashSet<>();
    for (int i = 0; i < 50; i++) {
      values.add((int) read(disk.image())[0]);
    }
    return values;
  }

  private static byte[] read(SimulatedDisk disk) throws IOException {
    try (DiskFile file = disk.root().open("f")) {
      byte[] bytes = new byte[(int) file.size()];
      file.read(0, bytes, 0, bytes.length);
      return bytes;
    }
  }

  private static byte[] filled(int value, int length) {
    byte[] bytes = new byte[length];
    Arrays.fill(bytes, (byte) value);
    return bytes;
  }
}
