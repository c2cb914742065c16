package dev.belfry.index.memory;

import dev.belfry.api.Setting;
import dev.belfry.api.Settings;
import dev.belfry.spi.ProvidesPlugin;
import dev.belfry.spi.index.IndexPlugin;
import dev.belfry.spi.index.Store;
import dev.belfry.spi.io.Directory;
import java.util.List;
import java.util.Map;
import org.osgi.service.component.annotations.Component;

/** The {@code memory} index: heap trees, checkpointed whole. */
@Component(service = IndexPlugin.class)
@ProvidesPlugin(slot = "index", name = "memory")
public final class MemoryIndexPlugin implements IndexPlugin {
  static final Setting<Long> SIZE_LIMIT = Setting.bytes(
      "belfry.memory_index_limit",
      ((Runtime.getRuntime().maxMemory() * 2 / 5) >> 20) + "MB",
      1 << 10,
      "The most data that the memory index holds; by default 40% of the heap.");
  static final Setting<Integer> LEAF_ENTRIES = Setting.integer(
      "belfry.memory_leaf_entries",
      128,
      2,
      4096,
      "The most entries in a leaf of the memory index.");

  /** Called by the service loader or by OSGi. */
  public MemoryIndexPlugin() {}

  @Override
  public String name() {
    return "memory";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(SIZE_LIMIT, LEAF_ENTRIES);
  }

  @Override
  public Store create(Directory directory, Settings settings) {
    Checkpoint empty = new Checkpoint(new Version(0, Map.of()), new byte[0]);
    MemoryStore store = new MemoryStore(directory, settings, empty);
    CheckpointFile.write(directory, empty);
    return store;
  }

  @Override
  public Store open(Directory directory, Settings settings) {
    TreeEditor shape = new TreeEditor(settings.get(LEAF_ENTRIES));
    return new MemoryStore(directory, settings, CheckpointFile.read(directory, shape));
  }
}
