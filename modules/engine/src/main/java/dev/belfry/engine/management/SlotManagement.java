package dev.belfry.engine.management;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Report;
import dev.belfry.api.SqlState;
import dev.belfry.engine.cluster.LogSlot;
import dev.belfry.engine.plugins.IndexSlot;
import dev.belfry.engine.plugins.InitialPlugins;
import dev.belfry.notify.NotifyHub;
import dev.belfry.slots.PlugPoint;
import dev.belfry.slots.Plugins;
import dev.belfry.slots.Slot;
import dev.belfry.slots.SlotState;
import dev.belfry.spi.Plugin;
import dev.belfry.spi.io.DiskErrors;
import dev.belfry.storage.directory.DataDirectory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleConsumer;

/** The slots as an operator sees and swaps them. */
public final class SlotManagement {
  private final DataDirectory directory;
  private final Plugins plugins;
  private final IndexSlot index;
  private final LogSlot log;
  private final List<Slot<?>> slots;

  public SlotManagement(
      DataDirectory directory,
      Plugins plugins,
      NotifyHub hub,
      Slot<?> scan,
      IndexSlot index,
      LogSlot log) {
    this.log = log;
    this.directory = directory;
    this.plugins = plugins;
    this.index = index;
    this.slots = new ArrayList<>(hub.slots());
    slots.add(scan);
  }

  /** Fails unless a slot could be swapped to this plugin, and says what keeps a known one away. */
  public void checkAvailable(String slotName, String name) {
    if (slotName.equals(LogSlot.NAME)) {
      throw new BelfryException(
          SqlState.WRONG_STATE, "the log is chosen at start, by belfry.cluster, and never swapped");
    }
    PlugPoint point = Arrays.stream(PlugPoint.values())
        .filter(candidate -> candidate.slot().equals(slotName))
        .findAny()
        .orElseThrow(() -> noSuchSlot(slotName));
    if (plugins.find(point.type, name).isEmpty()) {
      for (Plugins.Absent absent : plugins.absent()) {
        if (absent.slot().equals(slotName) && absent.name().equals(name)) {
          throw new BelfryException(
              SqlState.WRONG_STATE,
              "the %s plugin \"%s\" of %s cannot serve (%s): %s"
                  .formatted(slotName, name, absent.origin(), absent.state(), absent.reason()));
        }
      }
    }
    InitialPlugins.find(plugins, slotName, point.type, name);
  }

  public void use(String slotName, String name, DoubleConsumer progress) {
    checkAvailable(slotName, name);
    if (slotName.equals(IndexSlot.NAME)) {
      index.use(name, progress);
      return;
    }
    Slot<?> slot = slot(slotName);
    slot.use(name);
    try {
      directory.update(manifest -> manifest.withChoice(slotName, slot.chosen()));
    } catch (IOException e) {
      throw DiskErrors.failed("keep \"%s\", which now serves, past a restart".formatted(name), e);
    }
  }

  public String inUse(String slotName) {
    if (slotName.equals(LogSlot.NAME)) {
      return log.proposer() == null
          ? LogSlot.LOCAL
          : log.plugin().map(Plugin::name).orElse("");
    }
    return (slotName.equals(IndexSlot.NAME) ? index.plugin() : slot(slotName).plugin())
        .map(Plugin::name)
        .orElse("");
  }

  Report report() {
    PluginReport report = new PluginReport(plugins);
    for (PlugPoint point : PlugPoint.values()) {
      if (point == PlugPoint.INDEX) {
        String chosen = directory.manifest().storePlugin();
        report.addSlot(point, chosen, index.plugin(), index.state(), index.leases());
      } else if (point == PlugPoint.LOG) {
        if (log.proposer() != null) {
          report.addSlot(point, log.chosen(), log.plugin(), SlotState.SERVING, 0);
        }
      } else {
        Slot<?> slot = slot(point.slot());
        report.addSlot(point, slot.chosen(), slot.plugin(), slot.state(), slot.leases());
      }
    }
    return report.build();
  }

  private Slot<?> slot(String name) {
    return slots.stream()
        .filter(slot -> slot.name().equals(name))
        .findAny()
        .orElseThrow(() -> noSuchSlot(name));
  }

  private static BelfryException noSuchSlot(String name) {
    return new BelfryException(
        SqlState.INVALID_PARAMETER,
        "there is no slot \"%s\". Choose queue, registry, index or scan.".formatted(name));
  }
}
