package dev.belfry.engine;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Report;
import dev.belfry.api.SqlState;
import dev.belfry.engine.commit.Storage;
import dev.belfry.engine.directory.DataDirectory;
import dev.belfry.engine.notify.NotifyHub;
import dev.belfry.engine.slot.Plugins;
import dev.belfry.engine.slot.Slot;
import dev.belfry.spi.Plugin;
import dev.belfry.spi.index.IndexPlugin;
import dev.belfry.spi.io.DiskErrors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleConsumer;

/** The four slots as an operator sees and swaps them. */
final class Swaps {
  static final String INDEX = "index";

  private final DataDirectory directory;
  private final Plugins plugins;
  private final Storage storage;
  private final List<Slot<?>> slots;

  Swaps(DataDirectory directory, Plugins plugins, NotifyHub hub, Slot<?> scan, Storage storage) {
    this.directory = directory;
    this.plugins = plugins;
    this.storage = storage;
    this.slots = new ArrayList<>(hub.slots());
    slots.add(scan);
  }

  void use(String slotName, String name, DoubleConsumer progress) {
    if (slotName.equals(INDEX)) {
      IndexPlugin plugin = Choices.find(plugins, INDEX, IndexPlugin.class, name);
      if (!name.equals(storage.pluginName())) {
        storage.swapTo(plugin, share -> reportUnlessInterrupted(progress, share));
      }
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

  String inUse(String slotName) {
    return slotName.equals(INDEX)
        ? storage.pluginName()
        : slot(slotName).plugin().map(Plugin::name).orElse("");
  }

  Report report() {
    Report.Builder report = Report.builder("slot", "plugin", "state");
    for (Slot<?> slot : slots) {
      addRows(report, slot.name(), slot.candidates());
    }
    addRows(report, INDEX, plugins.all(IndexPlugin.class));
    return report.build();
  }

  private void addRows(Report.Builder report, String slot, List<? extends Plugin> candidates) {
    String inUse = inUse(slot);
    candidates.stream()
        .map(Plugin::name)
        .sorted()
        .forEach(name -> report.row(slot, name, name.equals(inUse) ? "in use" : "available"));
  }

  private Slot<?> slot(String name) {
    return slots.stream()
        .filter(slot -> slot.name().equals(name))
        .findAny()
        .orElseThrow(() -> new BelfryException(
            SqlState.INVALID_PARAMETER,
            "there is no slot \"%s\". Choose queue, registry, index or scan.".formatted(name)));
  }

  private static void reportUnlessInterrupted(DoubleConsumer progress, double share) {
    if (Thread.currentThread().isInterrupted()) {
      throw new BelfryException(SqlState.CANCELLED, "the swap was interrupted");
    }
    progress.accept(share);
  }
}
