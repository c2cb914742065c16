package dev.belfry.nbtree;

import dev.belfry.api.Setting;
import dev.belfry.api.Settings;
import dev.belfry.spi.ProvidesPlugin;
import dev.belfry.spi.index.IndexPlugin;
import dev.belfry.spi.index.Store;
import dev.belfry.spi.io.Directory;
import java.util.List;
import java.util.function.Function;
import org.osgi.service.component.annotations.Component;

/** The {@code nbtree} index: paged trees that may be many times the heap. */
@Component(service = IndexPlugin.class)
@ProvidesPlugin(slot = "index", name = "nbtree")
public final class NbtreePlugin implements IndexPlugin {
  static final Setting<Long> CACHE_SIZE = Setting.bytes(
      "belfry.cache_size",
      ((Runtime.getRuntime().maxMemory() * 2 / 5) >> 20) + "MB",
      8L * Page.BYTES,
      "The most memory for cached pages, taken while belfry.memory has room; by default 40% of the heap.");
  static final Setting<Integer> PAGE_ENTRIES = Setting.integer(
      "belfry.nbtree_page_entries",
      Page.MAX_ENTRIES,
      2,
      Page.MAX_ENTRIES,
      "The most entries in a page. Tests lower it to make deep trees from little data.");

  /** Called by the service loader or by OSGi. */
  public NbtreePlugin() {}

  @Override
  public String name() {
    return "nbtree";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(CACHE_SIZE, PAGE_ENTRIES);
  }

  @Override
  public Store create(Directory directory, Settings settings) {
    return start(settings, directory, PageFile::create, checkpoints -> {
      Catalog empty = new Catalog(0, new byte[0], List.of());
      checkpoints.write(empty);
      return empty;
    });
  }

  @Override
  public Store open(Directory directory, Settings settings) {
    return start(settings, directory, PageFile::open, Checkpoints::recover);
  }

  private static Store start(
      Settings settings,
      Directory directory,
      Function<Directory, PageFile> opener,
      Function<Checkpoints, Catalog> first) {
    long cacheBytes = settings.get(CACHE_SIZE);
    int pageEntries = settings.get(PAGE_ENTRIES);
    PageFile file = opener.apply(directory);
    try {
      Checkpoints checkpoints = new Checkpoints(file);
      Catalog catalog = first.apply(checkpoints);
      return new NbtreeStore(new PageCache(file, cacheBytes), checkpoints, catalog, pageEntries);
    } catch (RuntimeException | Error e) {
      file.close();
      throw e;
    }
  }
}
