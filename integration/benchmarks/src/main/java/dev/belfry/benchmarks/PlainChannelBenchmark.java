package dev.belfry.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.api.Belfry;
import dev.belfry.api.Listener;
import dev.belfry.api.Session;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Compares the throughput of plain channels with that of another build. The arguments are an empty
 * directory and that build's class path. Each build runs in turn in new JVMs, where one thread
 * sends and receives, and is timed by its own CPU time so that other load matters little.
 */
public final class PlainChannelBenchmark {
  private static final String CHILD = "--child";
  private static final int[] PER_COMMIT = {1, 100};
  private static final int JVMS = Integer.getInteger("jvms", 9);
  private static final int SAMPLES = 15;
  private static final int PER_SAMPLE = 400_000;
  private static final int PER_DRAIN = 1000;

  private PlainChannelBenchmark() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    if (args.length == 3 && args[0].equals(CHILD)) {
      System.out.println(bestRate(Path.of(args[1]), Integer.parseInt(args[2])));
      return;
    }
    if (args.length != 2) {
      throw new IllegalArgumentException(
          "usage: PlainChannelBenchmark EMPTY_DIRECTORY OTHER_CLASS_PATH");
    }
    String own = System.getProperty("java.class.path");
    String benchmarks = PlainChannelBenchmark.class
        .getProtectionDomain()
        .getCodeSource()
        .getLocation()
        .getPath();
    for (int perCommit : PER_COMMIT) {
      double[] before = new double[JVMS];
      double[] now = new double[JVMS];
      for (int i = 0; i < JVMS; i++) {
        before[i] = inNewJvm(args[1] + File.pathSeparator + benchmarks, args[0], perCommit);
        now[i] = inNewJvm(own, args[0], perCommit);
      }
      Arrays.sort(before);
      Arrays.sort(now);
      System.out.printf(
          "%d a commit: the other build %s, this one %s, %.1f%%%n",
          perCommit, describe(before), describe(now), 100 * now[JVMS / 2] / before[JVMS / 2]);
    }
  }

  private static String describe(double[] sorted) {
    return "%.2f million/s (%.2f to %.2f)"
        .formatted(sorted[JVMS / 2] / 1e6, sorted[0] / 1e6, sorted[JVMS - 1] / 1e6);
  }

  private static double inNewJvm(String classPath, String parent, int perCommit)
      throws IOException, InterruptedException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String directory = Files.createTempDirectory(Path.of(parent), "run").toString();
    Process child = new ProcessBuilder(
            java,
            "-Xms256m",
            "-Xmx256m",
            "-cp",
            classPath,
            PlainChannelBenchmark.class.getName(),
            CHILD,
            directory,
            Integer.toString(perCommit))
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
    String rate = new String(child.getInputStream().readAllBytes(), UTF_8);
    if (child.waitFor() != 0) {
      throw new IllegalStateException("a run failed");
    }
    return Double.parseDouble(rate);
  }

  private static double bestRate(Path directory, int perCommit) {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    List<String> payloads =
        IntStream.range(0, perCommit).mapToObj("%032d"::formatted).toList();
    double best = 0;
    try (Belfry belfry = Belfry.open(directory);
        Session sender = belfry.database("belfry").openSession();
        Listener listener = belfry.database("belfry").listen("plain")) {
      for (int sample = 0; sample < SAMPLES; sample++) {
        long startNanos = threads.getCurrentThreadCpuTime();
        for (int sent = 0; sent < PER_SAMPLE; sent += PER_DRAIN) {
          exchange(sender, listener, payloads);
        }
        best = Math.max(best, PER_SAMPLE * 1e9 / (threads.getCurrentThreadCpuTime() - startNanos));
      }
    }
    return best;
  }

  private static void exchange(Session sender, Listener listener, List<String> payloads) {
    for (int sent = 0; sent < PER_DRAIN; sent += payloads.size()) {
      sender.write(tx -> payloads.forEach(payload -> tx.publish("plain", payload)));
    }
    if (listener.drain(Integer.MAX_VALUE).size() != PER_DRAIN) {
      throw new IllegalStateException("a notification is missing");
    }
  }
}
