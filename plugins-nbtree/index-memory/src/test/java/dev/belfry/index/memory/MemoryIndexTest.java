package dev.belfry.index.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import dev.belfry.spi.index.IndexPlugin;
import dev.belfry.spi.index.Snapshot;
import dev.belfry.spi.index.Store;
import dev.belfry.spi.index.TreeBuilder;
import dev.belfry.spi.index.Update;
import dev.belfry.testkit.IndexContract;
import dev.belfry.testkit.SimulatedDisk;
import org.junit.jupiter.api.Test;

class MemoryIndexTest extends IndexContract {
  @Override
  protected IndexPlugin plugin() {
    return new MemoryIndexPlugin();
  }

  @Override
  protected Settings tinySettings() {
    return Settings.defaults().with("belfry.memory_leaf_entries", "3");
  }

  @Test
  void refusesCommitsAndBuildsOverItsLimit() {
    Settings small = Settings.defaults().with("belfry.memory_index_limit", "64kB");
    try (Store store = plugin().create(new SimulatedDisk(1).root(), small)) {
      store.ensureRoom();
      try (TreeBuilder builder = store.build()) {
        assertFails(SqlState.LIMIT_EXCEEDED, () -> builder.add(new byte[70_001], 0, 1, 70_000));
      }
      Update update = store.update(1);
      update.put(1, key(1), new byte[70_000]);
      try (Snapshot snapshot = update.finish()) {
        assertThat(snapshot.tree(1).get(key(1))).hasSize(70_000);
      }
      assertThatThrownBy(store::ensureRoom)
          .hasMessageContainingAll("65536", "belfry.memory_index_limit");
    }
  }
}
