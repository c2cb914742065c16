package dev.belfry.index.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.spi.io.DiskFile;
import dev.belfry.testkit.SimulatedDisk;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BlocksTest {
  @Test
  void aLongStreamIsFlushedPieceByPiece() throws IOException {
    List<Long> flushedMebibytes = new ArrayList<>();
    try (DiskFile file = new SimulatedDisk(1).root().create("trees")) {
      DiskFile watched = (DiskFile) Proxy.newProxyInstance(
          DiskFile.class.getClassLoader(), new Class<?>[] {DiskFile.class}, (proxy, call, args) -> {
            if (call.getName().equals("flush")) {
              flushedMebibytes.add(file.size() >> 20);
            }
            return call.invoke(file, args);
          });
      try (OutputStream out = new Blocks.Output(watched)) {
        out.write(new byte[7 << 20]);
      }
    }
    assertThat(flushedMebibytes).containsExactly(2L, 4L, 6L);
  }
}
