package com.example.pagemap;

import dev.belfry.api.Setting;
import dev.belfry.api.Settings;
import dev.belfry.spi.ProvidesPlugin;
import dev.belfry.spi.io.Directory;
import dev.belfry.spi.queue.ByteQueue;
import dev.belfry.spi.queue.QueuePlugin;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** The queue named {@code pagemap}. */
@Component(service = QueuePlugin.class)
@ProvidesPlugin(slot = "queue", name = "pagemap")
public final class PageMapPlugin implements QueuePlugin {
  private static final Setting<Long> SIZE = Setting.bytes(
      "example.pagemap_size", "16MB", 8 * ByteQueue.PAGE_BYTES, "The most that pagemap holds.");

  @Override
  public String name() {
    return "pagemap";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(SIZE);
  }

  @Override
  public ByteQueue create(Directory directory, Settings settings, long start) {
    return new PageMap(ByteQueue.pageStart(settings.get(SIZE)), start);
  }
}
