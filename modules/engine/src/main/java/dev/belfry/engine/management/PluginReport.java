package dev.belfry.engine.management;

import dev.belfry.api.Report;
import dev.belfry.slots.Origin;
import dev.belfry.slots.PlugPoint;
import dev.belfry.slots.Plugins;
import dev.belfry.slots.SlotState;
import dev.belfry.spi.Plugin;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Builds the table behind {@code plugin:list}, slot by slot. */
final class PluginReport {
  private final Report.Builder report =
      Report.builder("slot", "plugin", "state", "bundle", "version", "leases", "note");
  private final Plugins plugins;
  private final List<Plugins.Absent> absent;

  PluginReport(Plugins plugins) {
    this.plugins = plugins;
    this.absent = plugins.absent();
  }

  void addSlot(
      PlugPoint point,
      String chosen,
      Optional<? extends Plugin> inUse,
      SlotState state,
      int leases) {
    String slot = point.slot();
    for (Plugin plugin : plugins.all(point.type).stream()
        .sorted(Comparator.comparing(Plugin::name))
        .toList()) {
      Origin origin = plugins.origin(plugin);
      if (plugin.equals(inUse.orElse(null))) {
        String note = plugin.name().equals(chosen) ? "" : "stands in for \"%s\"".formatted(chosen);
        String doing = state == SlotState.SERVING ? "in use" : "handing over";
        report.row(slot, plugin.name(), doing, origin.bundle(), origin.version(), leases, note);
      } else {
        addIdle(point, plugin, origin);
      }
    }
    List<Plugins.Absent> own =
        absent.stream().filter(bundle -> bundle.slot().equals(slot)).toList();
    own.forEach(
        bundle -> add(slot, bundle.name(), bundle.state(), bundle.origin(), bundle.reason()));
    if (plugins.find(point.type, chosen).isEmpty()
        && own.stream().noneMatch(bundle -> bundle.name().equals(chosen))) {
      add(slot, chosen, "missing", new Origin("", ""), "it takes over when it arrives");
    }
  }

  Report build() {
    return report.build();
  }

  private void addIdle(PlugPoint point, Plugin plugin, Origin origin) {
    Optional<String> failure = plugins.failure(plugin);
    Optional<? extends Plugin> better =
        plugins.find(point.type, plugin.name()).filter(first -> !first.equals(plugin));
    if (failure.isPresent()) {
      add(point.slot(), plugin.name(), "failed", origin, failure.get());
    } else if (better.isPresent()) {
      String note = plugins.origin(better.get()) + " has the same name";
      add(point.slot(), plugin.name(), "hidden", origin, note);
    } else {
      add(point.slot(), plugin.name(), "available", origin, "");
    }
  }

  private void add(String slot, String name, String state, Origin origin, String note) {
    report.row(slot, name, state, origin.bundle(), origin.version(), 0, note);
  }
}
