package dev.belfry.queue.paged;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.belfry.api.Settings;
import dev.belfry.spi.io.Directory;
import dev.belfry.spi.queue.ByteQueue;
import dev.belfry.spi.queue.QueuePlugin;
import dev.belfry.testkit.QueueContract;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PagedQueueTest extends QueueContract {
  @Override
  protected QueuePlugin plugin() {
    return new PagedQueuePlugin();
  }

  @Override
  protected Settings settings() {
    return Settings.defaults()
        .with("belfry.queue_size", "1MB")
        .with("belfry.queue_cache_size", "64kB");
  }

  @Test
  void wholeSpilledPagesAreReadWithoutGarbage(@TempDir Path folder) throws IOException {
    byte[] written = new byte[32 * ByteQueue.PAGE_BYTES];
    new Random(1).nextBytes(written);
    byte[] read = new byte[written.length];
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    Segments segments = new Segments(Directory.of(folder));
    try {
      segments.write(0, written, 32);
      segments.read(0, read, 0, 1); // loads the classes
      long before = threads.getCurrentThreadAllocatedBytes();
      segments.read(0, read, 0, read.length);
      assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(read.length / 4);
      assertThat(read).isEqualTo(written);
    } finally {
      segments.close();
    }
  }
}
