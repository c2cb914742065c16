package dev.belfry.nbtree;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class FlushPacerTest {
  private final List<Integer> flushedAt = new ArrayList<>();
  private int written;
  private long version;
  private final FlushPacer pacer = new FlushPacer(() -> flushedAt.add(written), () -> version);

  @Test
  void piecesAreSmallOnlyWhileCommitsArrive() {
    write(FlushPacer.QUIET_PAGES);
    version++;
    write(FlushPacer.BUSY_PAGES);
    version++;
    write(FlushPacer.BUSY_PAGES + FlushPacer.QUIET_PAGES + FlushPacer.BUSY_PAGES);

    assertThat(flushedAt).containsExactly(256, 288, 320, 576);
  }

  private void write(int pages) {
    for (int i = 0; i < pages; i++) {
      written++;
      pacer.pageWritten();
    }
  }
}
