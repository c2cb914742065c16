package dev.belfry.queue.memory;

import dev.belfry.api.Setting;
import dev.belfry.api.Settings;
import dev.belfry.spi.ProvidesPlugin;
import dev.belfry.spi.io.Directory;
import dev.belfry.spi.queue.ByteQueue;
import dev.belfry.spi.queue.QueuePlugin;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** The queue named {@code memory}. */
@Component(service = QueuePlugin.class)
@ProvidesPlugin(slot = "queue", name = "memory")
public final class MemoryQueuePlugin implements QueuePlugin {
  private static final long MAX_BYTES = 1L << 40;
  private static final Setting<Long> SIZE = Setting.bytes(
      "belfry.memory_queue_size",
      Math.max(1, Math.min(128, (Runtime.getRuntime().maxMemory() >> 20) / 8)) + "MB",
      8 * ByteQueue.PAGE_BYTES,
      "The most that the memory queue holds, up to 1TB; by default an eighth of the heap, up to 128MB.");

  @Override
  public String name() {
    return "memory";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(SIZE);
  }

  @Override
  public ByteQueue create(Directory directory, Settings settings, long start) {
    return new RingQueue(ByteQueue.pageStart(Math.min(settings.get(SIZE), MAX_BYTES)), start);
  }
}
