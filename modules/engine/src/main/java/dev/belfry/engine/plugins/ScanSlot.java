package dev.belfry.engine.plugins;

import dev.belfry.api.Settings;
import dev.belfry.scan.ScanLease;
import dev.belfry.slots.Lease;
import dev.belfry.slots.Lifecycle;
import dev.belfry.slots.Plugins;
import dev.belfry.slots.Slot;
import dev.belfry.spi.scan.ScanPlugin;
import org.jspecify.annotations.Nullable;

/**
 * The {@code scan} slot. Its plugins keep no state, so running scans just finish on the old one.
 */
public final class ScanSlot implements Lifecycle<ScanPlugin, ScanPlugin> {
  public final Slot<ScanPlugin> slot;

  public ScanSlot(Plugins plugins, String chosen, Settings settings) {
    slot = Slot.open("scan", ScanPlugin.class, plugins, chosen, settings.get(Slot.TIMEOUT), this);
  }

  /** Null while the slot is vacant, which makes a scan serial instead of making it wait. */
  @Nullable
  public ScanLease lease() {
    if (slot.plugin().isEmpty()) {
      return null;
    }
    Lease<ScanPlugin> lease = slot.acquire();
    return new ScanLease(lease.instance(), lease::close);
  }

  @Override
  public ScanPlugin start(ScanPlugin plugin) {
    return plugin;
  }

  @Override
  public void stop(ScanPlugin plugin) {}

  @Override
  public boolean drains() {
    return false;
  }
}
