package dev.belfry.integration;

import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.belfry.api.Management;
import dev.belfry.benchmarks.SwapLoad;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleException;
import org.osgi.framework.wiring.BundleWiring;

/** Swaps in real Felix, under a load that checks every notification, row and scan. */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class SwapsUnderLoadTest {
  private static final boolean FULL = Boolean.getBoolean("belfry.test.full");
  private static final int SWAPS = Integer.getInteger("belfry.test.swaps", FULL ? 60 : 18);
  private static final int INDEX_SWAPS = Integer.getInteger("belfry.test.indexSwaps", 2);
  private static final int UPDATES = Integer.getInteger("belfry.test.updates", FULL ? 8 : 4);

  private static final List<String> SLOTS = List.of("queue", "registry", "scan");
  private static final Map<String, List<String>> PLUGINS = Map.of(
      "queue", List.of("paged", "memory"),
      "registry", List.of("channel", "direct", "database"),
      "scan", List.of("partition", "handoff"),
      "index", List.of("nbtree", "memory"));
  private static final List<String> BUNDLES_IN_USE = List.of(
      "belfry-nbtree", "belfry-queue-paged", "belfry-registry-channel", "belfry-scan-partition");

  private final Random random = new Random(1);

  @TempDir
  Path folder;

  @Test
  void chosenSwapsFailNoCallerAndLoseNothing() throws Exception {
    try (Container container = new Container(folder);
        SwapLoad load = new SwapLoad(container.belfry().database("belfry"), false)) {
      Management management = container.belfry().management();
      for (int i = 0; i < SWAPS; i++) {
        swap(management, SLOTS.get(i % SLOTS.size()));
        if (i % (SWAPS / INDEX_SWAPS) == 0) {
          swap(management, "index");
        }
        load.awaitProgress();
      }
      System.out.printf("%d + %d chosen swaps: %s%n", SWAPS, INDEX_SWAPS, load.finish());
    }
  }

  @Test
  void forcedUpdatesLoseNothingAndLeaveNothingBehind() throws Exception {
    try (Container container = new Container(folder);
        SwapLoad load = new SwapLoad(container.belfry().database("belfry"), true)) {
      List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
      // One round first, so that the threads and files that start on first use are counted.
      update(container, load, BUNDLES_IN_USE.size(), loaders);
      List<String> threads = threads();
      long files = openFiles();
      update(container, load, UPDATES, loaders);

      awaitOrFail("the old class loaders are collected", () -> {
        System.gc();
        return loaders.stream().allMatch(loader -> loader.refersTo(null));
      });
      awaitOrFail("the threads are " + threads, () -> threads().size() <= threads.size());
      awaitOrFail(files + " files are open", () -> openFiles() <= files);
      System.out.printf(
          "%d updates: threads %d to %d, files %d to %d, %s%n",
          UPDATES, threads.size(), threads().size(), files, openFiles(), load.finish());
    }
  }

  private void swap(Management management, String slot) {
    List<String> others = new ArrayList<>(PLUGINS.get(slot));
    others.remove(management.pluginInUse(slot));
    String name = others.get(random.nextInt(others.size()));
    management.usePlugin(slot, name);
    assertThat(management.pluginInUse(slot)).isEqualTo(name);
  }

  private static void update(
      Container container, SwapLoad load, int count, List<WeakReference<ClassLoader>> loaders)
      throws BundleException {
    for (int i = 0; i < count; i++) {
      Bundle bundle = container.bundle(BUNDLES_IN_USE.get(i % BUNDLES_IN_USE.size()));
      loaders.add(new WeakReference<>(bundle.adapt(BundleWiring.class).getClassLoader()));
      bundle.update();
      container.refresh(bundle);
      load.awaitProgress();
      assertThat(container.belfry().management().plugins().rows())
          .anyMatch(row -> row.contains("in use") && row.contains(bundle.getSymbolicName()));
    }
  }

  private static List<String> threads() {
    return Thread.getAllStackTraces().keySet().stream()
        .map(Thread::getName)
        .filter(name -> !name.equals("swap-load"))
        .sorted()
        .toList();
  }

  private static long openFiles() {
    return ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
        .getOpenFileDescriptorCount();
  }
}
