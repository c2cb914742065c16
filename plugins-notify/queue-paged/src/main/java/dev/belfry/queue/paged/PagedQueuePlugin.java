package dev.belfry.queue.paged;

import static dev.belfry.spi.queue.ByteQueue.PAGE_BYTES;

import dev.belfry.api.Setting;
import dev.belfry.api.Settings;
import dev.belfry.spi.ProvidesPlugin;
import dev.belfry.spi.io.Directory;
import dev.belfry.spi.queue.ByteQueue;
import dev.belfry.spi.queue.QueuePlugin;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** The queue named {@code paged}. */
@Component(service = QueuePlugin.class)
@ProvidesPlugin(slot = "queue", name = "paged")
public final class PagedQueuePlugin implements QueuePlugin {
  private static final Setting<Long> SIZE = Setting.bytes(
      "belfry.queue_size",
      "8GB",
      8 * PAGE_BYTES,
      "The most that the paged queue holds, in memory and on disk together.");
  private static final Setting<Long> CACHE_SIZE = Setting.bytes(
      "belfry.queue_cache_size",
      Math.max(1, Math.min(16, (Runtime.getRuntime().maxMemory() >> 20) / 32)) + "MB",
      4 * PAGE_BYTES,
      "How much of the paged queue stays in memory before older pages spill to disk.");

  @Override
  public String name() {
    return "paged";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(SIZE, CACHE_SIZE);
  }

  @Override
  public ByteQueue create(Directory directory, Settings settings, long start) {
    long capacity = ByteQueue.pageStart(settings.get(SIZE));
    return new PagedQueue(
        new Segments(directory), capacity, ByteQueue.pageOf(settings.get(CACHE_SIZE)), start);
  }
}
