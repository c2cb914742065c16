package dev.belfry.queue.memory;

import dev.belfry.api.Settings;
import dev.belfry.spi.queue.QueuePlugin;
import dev.belfry.testkit.QueueContract;

class MemoryQueueTest extends QueueContract {
  @Override
  protected QueuePlugin plugin() {
    return new MemoryQueuePlugin();
  }

  @Override
  protected Settings settings() {
    return Settings.defaults().with("belfry.memory_queue_size", "1MB");
  }
}
