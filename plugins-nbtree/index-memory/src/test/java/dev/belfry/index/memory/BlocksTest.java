package dev.belfry.index.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.spi.io.DiskFile;
import dev.belfry.testkit.SimulatedDisk;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BlocksTest {
  private final SimulatedDisk disk = new SimulatedDisk(1);
  private final List<Long> flushedMebibytes = new ArrayList<>();

  @Test
  void aLongStreamIsFlushedPieceByPiece() throws IOException {
    watchFlushes();
    try (DiskFile file = disk.root().create("trees");
        OutputStream out = new Blocks.Output(file)) {
      out.write(new byte[7 << 20]);
    }
    assertThat(flushedMebibytes).containsExactly(2L, 4L, 6L);
  }

  private void watchFlushes() {
    disk.beforeNextFlush(() -> {
      flushedMebibytes.add(disk.usedBytes() >> 20);
      watchFlushes();
    });
  }
}
