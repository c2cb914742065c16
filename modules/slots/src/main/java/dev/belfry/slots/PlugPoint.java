package dev.belfry.slots;

import dev.belfry.spi.Plugin;
import dev.belfry.spi.index.IndexPlugin;
import dev.belfry.spi.log.LogPlugin;
import dev.belfry.spi.queue.QueuePlugin;
import dev.belfry.spi.registry.RegistryPlugin;
import dev.belfry.spi.scan.ScanPlugin;
import java.util.Locale;

/** The slots, and the type of each one's plugins. */
public enum PlugPoint {
  QUEUE(QueuePlugin.class),
  REGISTRY(RegistryPlugin.class),
  SCAN(ScanPlugin.class),
  INDEX(IndexPlugin.class),
  LOG(LogPlugin.class);

  public final Class<? extends Plugin> type;

  PlugPoint(Class<? extends Plugin> type) {
    this.type = type;
  }

  /** The name that users know the slot by. */
  public String slot() {
    return name().toLowerCase(Locale.ROOT);
  }
}
