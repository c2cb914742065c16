package dev.belfry.nbtree;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.spi.io.Directory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadAheadTest {
  private static final int PAGES = 50;

  /** By this page of a run, the next few have been fetched. */
  private static final int WELL_UNDER_WAY = 12;

  private final List<Long> locations = new ArrayList<>();
  private PageFile file;
  private ReadAhead ahead;

  @BeforeEach
  void writePages(@TempDir Path folder) throws IOException {
    file = PageFile.create(Directory.of(folder));
    ahead = new ReadAhead(file);
    for (int i = 0; i < PAGES; i++) {
      locations.add(file.write(pageOf(i)));
    }
  }

  @AfterEach
  void close() {
    file.close();
  }

  @Test
  void readsUpToTheFilesEndAndBackAgain() {
    readUpTo(PAGES);
    for (int i = PAGES - 1; i >= 0; i--) {
      assertThat(read(locations.get(i))).isEqualTo(pageOf(i));
    }
  }

  @Test
  void aSlotThatIsRewrittenAfterItWasFetchedIsReadAgain() {
    readUpTo(WELL_UNDER_WAY);
    long fetched = locations.get(WELL_UNDER_WAY);
    int slot = Location.slot(fetched);
    file.writeSlots(slot, pageOf(99), 0, 1);

    assertThat(read(fetched)).as("the copy that was fetched").isEqualTo(pageOf(WELL_UNDER_WAY));
    assertThat(read(Location.of(slot, pageOf(99), 0))).isEqualTo(pageOf(99));
  }

  @Test
  void damageIsReportedWhenItsPageIsReached() {
    long damaged = locations.get(WELL_UNDER_WAY);
    file.writeBytes(Location.offset(damaged) + 100, new byte[] {-1}, 0, 1);
    readUpTo(WELL_UNDER_WAY);

    assertThatThrownBy(() -> read(damaged)).hasMessageContaining("fails its checksum");
  }

  private void readUpTo(int end) {
    for (int i = 0; i < end; i++) {
      assertThat(read(locations.get(i))).isEqualTo(pageOf(i));
    }
  }

  private byte[] read(long location) {
    byte[] page = new byte[Page.BYTES];
    ahead.read(location, page);
    return page;
  }

  private static byte[] pageOf(int filling) {
    byte[] page = new byte[Page.BYTES];
    Arrays.fill(page, (byte) filling);
    return page;
  }
}
