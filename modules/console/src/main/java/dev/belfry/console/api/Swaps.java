package dev.belfry.console.api;

import dev.belfry.api.Management;
import dev.belfry.api.Report;
import dev.belfry.console.http.Refusal;
import java.util.HashMap;
import java.util.Map;

/** Runs plugin swaps in the background, and keeps each slot's latest. Thread-safe. */
final class Swaps implements AutoCloseable {
  private static final class Swap {
    final String plugin;
    final Thread thread;
    volatile double progress;
    volatile String error = "";
    volatile boolean running = true;

    Swap(Management management, String slot, String plugin) {
      this.plugin = plugin;
      thread = new Thread(() -> run(management, slot), "belfry-console-swap");
      thread.setDaemon(true);
    }

    private void run(Management management, String slot) {
      try {
        management.usePlugin(slot, plugin, share -> progress = share);
      } catch (RuntimeException e) {
        error = String.valueOf(e.getMessage());
      } finally {
        running = false;
      }
    }
  }

  private final Map<String, Swap> latest = new HashMap<>();

  synchronized Object start(Call call) {
    String slot = call.text("slot");
    if (!slot.matches("queue|registry|index|scan")) {
      throw new Refusal(400, "The slots are queue, registry, index and scan.");
    }
    Swap last = latest.get(slot);
    if (last != null && last.running) {
      throw new Refusal(
          409, "The %s slot is being swapped to \"%s\".".formatted(slot, last.plugin));
    }
    Swap swap = new Swap(call.management(), slot, call.text("plugin"));
    swap.thread.start();
    latest.put(slot, swap);
    return Map.of();
  }

  synchronized Object cancel(Call call) {
    Swap swap = latest.get(call.text("slot"));
    if (swap != null) {
      swap.thread.interrupt();
    }
    return Map.of();
  }

  synchronized Report report() {
    Report.Builder report = Report.builder("slot", "plugin", "running", "progress", "error");
    latest.forEach(
        (slot, swap) -> report.row(slot, swap.plugin, swap.running, swap.progress, swap.error));
    return report.build();
  }

  @Override
  public synchronized void close() {
    latest.values().forEach(swap -> swap.thread.interrupt());
  }
}
