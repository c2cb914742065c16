package dev.belfry.benchmarks.soak;

import static com.google.common.base.Verify.verify;

import com.google.common.math.Quantiles;
import com.sun.management.UnixOperatingSystemMXBean;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleSupplier;

/** Samples what a leak would use up, and compares the run's last quarter with its third. */
final class Gauges {
  private static final double MIB = 1 << 20;

  /** {@code slack} is what work under way can add to a median, however long the run. */
  private record Gauge(
      String name, double slack, DoubleSupplier reading, List<Double> third, List<Double> last) {
    Gauge(String name, double slack, DoubleSupplier reading) {
      this(name, slack, reading, new ArrayList<>(), new ArrayList<>());
    }
  }

  private final UnixOperatingSystemMXBean system =
      (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
  private final List<Gauge> gauges;
  private long lastCpuNanos = system.getProcessCpuTime();
  private long lastElapsedNanos;

  Gauges(Path directory) {
    gauges = List.of(
        new Gauge("heap MiB", 2, Gauges::liveHeapMib),
        new Gauge("threads", 3, ManagementFactory.getThreadMXBean()::getThreadCount),
        new Gauge("open files", 3, system::getOpenFileDescriptorCount),
        new Gauge("directory MiB", 4, () -> bytesIn(directory.toFile()) / MIB));
    System.out.printf("%8s%8s", "seconds", "cores");
    gauges.forEach(gauge -> System.out.printf("%15s", gauge.name));
    System.out.println();
  }

  /** {@code done} is the share of the run that has passed. */
  void sample(Duration elapsed, double done) {
    long cpuNanos = system.getProcessCpuTime();
    double cores = (double) (cpuNanos - lastCpuNanos) / (elapsed.toNanos() - lastElapsedNanos);
    lastCpuNanos = cpuNanos;
    lastElapsedNanos = elapsed.toNanos();
    System.out.printf("%8d%8.2f", elapsed.toSeconds(), cores);
    for (Gauge gauge : gauges) {
      double value = gauge.reading.getAsDouble();
      System.out.printf("%15.1f", value);
      if (done >= 0.5) {
        (done < 0.75 ? gauge.third : gauge.last).add(value);
      }
    }
    System.out.println();
  }

  void checkFlat() {
    List<String> growing = new ArrayList<>();
    for (Gauge gauge : gauges) {
      verify(!gauge.third.isEmpty(), "there are too few samples. Run for longer.");
      double before = Quantiles.median().compute(gauge.third);
      double after = Quantiles.median().compute(gauge.last);
      System.out.printf(
          "%s: median %.1f in the third quarter, %.1f in the last; %.0f more is allowed%n",
          gauge.name, before, after, gauge.slack);
      if (after > before + gauge.slack) {
        growing.add(gauge.name);
      }
    }
    verify(growing.isEmpty(), "still growing: %s", growing);
    System.out.println("All are flat.");
  }

  /** As the collection left it, without what the other threads have allocated since. */
  private static double liveHeapMib() {
    System.gc();
    return ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP)
            .mapToLong(pool -> pool.getCollectionUsage().getUsed())
            .sum()
        / MIB;
  }

  /** A file that is deleted meanwhile counts as empty. */
  private static long bytesIn(File file) {
    File[] children = file.listFiles();
    return children == null
        ? file.length()
        : Arrays.stream(children).mapToLong(Gauges::bytesIn).sum();
  }
}
