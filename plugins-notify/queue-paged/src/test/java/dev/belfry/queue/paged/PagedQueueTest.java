package dev.belfry.queue.paged;

import dev.belfry.api.Settings;
import dev.belfry.spi.queue.QueuePlugin;
import dev.belfry.testkit.QueueContract;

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
}
