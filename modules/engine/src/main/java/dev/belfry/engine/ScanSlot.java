package dev.belfry.engine;

import dev.belfry.api.Settings;
import dev.belfry.engine.scan.ScanLease;
import dev.belfry.engine.slot.Lease;
import dev.belfry.engine.slot.Lifecycle;
import dev.belfry.engine.slot.Plugins;
import dev.belfry.engine.slot.Slot;
import dev.belfry.spi.scan.ScanPlugin;
import org.jspecify.annotations.Nullable;

/**
 * The {@code scan} slot. Its plugins keep no state, so running scans just finish on the old one.
 */
final class ScanSlot implements Lifecycle<ScanPlugin, ScanPlugin> {
  final Slot<ScanPlugin> slot;

  ScanSlot(Plugins plugins, String chosen, Settings settings) {
    slot = Slot.open("scan", ScanPlugin.class, plugins, chosen, settings.get(Slot.TIMEOUT), this);
  }

  /** Null while the slot is vacant, which makes a scan serial instead of making it wait. */
  @Nullable
  ScanLease lease() {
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
