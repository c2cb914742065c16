package dev.belfry.benchmarks;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleSupplier;

/**
 * Compares the throughput of plain channels with that of another build. The arguments are an empty
 * directory and that build's class path. The two take short turns in one JVM, so that other load
 * meets both alike, and each round loads both afresh, so that no one compilation decides.
 */
public final class PlainChannelBenchmark {
  private static final int[] PER_COMMIT = {1, 100};
  private static final int ROUNDS = Integer.getInteger("rounds", 7);
  private static final int WARM_UP_TURNS = 150;
  private static final int TURNS = 101;

  private PlainChannelBenchmark() {}

  public static void main(String[] args) throws Exception {
    if (args.length != 2) {
      throw new IllegalArgumentException(
          "usage: PlainChannelBenchmark EMPTY_DIRECTORY OTHER_CLASS_PATH");
    }
    for (int perCommit : PER_COMMIT) {
      double[] rates = new double[ROUNDS];
      double[] shares = new double[ROUNDS];
      for (int round = 0; round < ROUNDS; round++) {
        try (URLClassLoader otherBuild = loaderOf(args[1]);
            URLClassLoader thisBuild = loaderOf(System.getProperty("java.class.path"));
            AutoCloseable other = open(otherBuild, args[0], perCommit);
            AutoCloseable own = open(thisBuild, args[0], perCommit)) {
          shares[round] = share((DoubleSupplier) own, (DoubleSupplier) other);
          rates[round] = ((DoubleSupplier) own).getAsDouble();
        }
      }
      Arrays.sort(rates);
      Arrays.sort(shares);
      System.out.printf(
          "%d a commit: %.1f million/s, %.1f%% of the other build (rounds from %.1f%% to %.1f%%)%n",
          perCommit,
          rates[ROUNDS / 2] / 1e6,
          100 * shares[ROUNDS / 2],
          100 * shares[0],
          100 * shares[ROUNDS - 1]);
    }
  }

  private static double share(DoubleSupplier own, DoubleSupplier other) {
    double[] shares = new double[WARM_UP_TURNS + TURNS];
    Arrays.setAll(shares, turn -> own.getAsDouble() / other.getAsDouble());
    Arrays.sort(shares, WARM_UP_TURNS, shares.length);
    return shares[WARM_UP_TURNS + TURNS / 2];
  }

  private static URLClassLoader loaderOf(String classPath) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (String entry : classPath.split(File.pathSeparator, -1)) {
      urls.add(Path.of(entry).toUri().toURL());
    }
    urls.add(PlainExchange.class.getProtectionDomain().getCodeSource().getLocation());
    return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }

  private static AutoCloseable open(ClassLoader build, String parent, int perCommit)
      throws IOException, ReflectiveOperationException {
    Thread.currentThread().setContextClassLoader(build); // where its plugins are looked for
    return (AutoCloseable) build
        .loadClass(PlainExchange.class.getName())
        .getConstructor(Path.class, int.class)
        .newInstance(Files.createTempDirectory(Path.of(parent), "run"), perCommit);
  }
}
