package com.example.pagemap;

import dev.belfry.api.Settings;
import dev.belfry.spi.queue.QueuePlugin;
import dev.belfry.testkit.QueueContract;

class PageMapTest extends QueueContract {
  @Override
  protected QueuePlugin plugin() {
    return new PageMapPlugin();
  }

  @Override
  protected Settings settings() {
    return Settings.defaults().with("example.pagemap_size", "1MB");
  }
}
