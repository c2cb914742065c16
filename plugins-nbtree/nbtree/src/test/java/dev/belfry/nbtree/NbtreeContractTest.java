package dev.belfry.nbtree;

import dev.belfry.api.Settings;
import dev.belfry.spi.index.IndexPlugin;
import dev.belfry.testkit.IndexContract;

class NbtreeContractTest extends IndexContract {
  @Override
  protected IndexPlugin plugin() {
    return new NbtreePlugin();
  }

  @Override
  protected Settings tinySettings() {
    return Settings.defaults()
        .with("belfry.nbtree_page_entries", "4")
        .with("belfry.cache_size", "128kB");
  }
}
