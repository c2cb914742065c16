package dev.belfry.compare.embedded;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs the workloads that its arguments name, and prints {@code WORKLOAD VALUE} for each. */
public final class Turn {
  static final String CONTENDER = System.getProperty("turn.contender", "belfry");
  static final int ROWS = Integer.getInteger("turn.rows", 3_000_000);
  static final long MILLIS = Long.getLong("turn.millis", 1000);
  static final long WARMUP_MILLIS = Long.getLong("turn.warmupMillis", 1000);
  static final int WRITERS = 16;

  /** There is much more of it to compile. */
  private static final int HIBERNATE_FACTOR = 5;

  /**
   * The JVM compiles what has run often enough, which takes long where each call awaits a flush.
   */
  private static final int FLUSHING_FACTOR = 4;

  private static @Nullable CheckpointProbe checkpoints;

  private Turn() {}

  /** Exits with 1 at the first wrong answer. */
  public static void main(String[] workloads) {
    Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
      failure.printStackTrace();
      Runtime.getRuntime().halt(1);
    });
    try (Stores stores = Stores.OF_TURN) {
      for (String workload : List.of(workloads)) {
        System.out.println(workload + " " + measure(workload, stores));
      }
    } catch (Exception e) {
      throw new IllegalStateException("the turn of " + CONTENDER + " failed", e);
    }
  }

  private static double measure(String workload, Stores stores) throws Exception {
    return switch (workload) {
      case "bulk-load" ->
        score(jmh("LoadBenchmark.load").mode(Mode.SingleShotTime).warmupIterations(2));
      case "get" -> StoreBenchmark.KEYS * score(jmh("StoreBenchmark.get"));
      case "sorted-list" -> StoreBenchmark.KEYS * score(jmh("StoreBenchmark.sortedList"));
      case "scan-1" -> ROWS * score(jmh("StoreBenchmark.scan"));
      case "scan-2" -> ROWS * score(jmh("StoreBenchmark.scanOnTwoThreads"));
      case "scan-cursor" -> ROWS * score(jmh("StoreBenchmark.scanByCursor"));
      case "commit-1" ->
        score(jmh("CommitBenchmark.commit")
            .warmupTime(TimeValue.milliseconds(FLUSHING_FACTOR * WARMUP_MILLIS)));
      case "commit-16" -> score(jmh("CommitBenchmark.commit").threads(WRITERS));
      case "hibernate" ->
        HibernateTurn.measure(
            CONTENDER,
            emptyDirectory("shop"),
            2 * HIBERNATE_FACTOR * WARMUP_MILLIS,
            HIBERNATE_FACTOR * MILLIS);
      case "publish-1" -> messagesPerSecond(1);
      case "publish-100" -> messagesPerSecond(100);
      case "silent" -> commitsPerSecond(false, 0);
      case "notifying" -> commitsPerSecond(true, 0);
      case "silent-5ms" -> commitsPerSecond(false, 5);
      case "notifying-5ms" -> commitsPerSecond(true, 5);
      case "usual-p99" -> checkpoints(stores).usualMicros();
      case "checkpoint-p99" -> checkpoints(stores).duringMicros();
      case "scan-allocation" -> AllocationProbe.bytesPerEntry(stores.belfry());
      case "get-allocation" -> AllocationProbe.bytesPerGet(stores.belfry());
      case "scan-uncached" -> UncachedBenchmark.ROWS * score(jmh("UncachedBenchmark.scan"));
      default -> throw new IllegalArgumentException("there is no workload " + workload);
    };
  }

  private static CheckpointProbe checkpoints(Stores stores) throws Exception {
    if (checkpoints == null) {
      checkpoints = new CheckpointProbe(stores.belfry());
    }
    return checkpoints;
  }

  private static double messagesPerSecond(int perCommit) throws RunnerException {
    return MessagingBenchmark.MESSAGES
        * score(jmh("MessagingBenchmark.deliver").param("perCommit", "" + perCommit));
  }

  private static double commitsPerSecond(boolean notifying, int flushMillis)
      throws RunnerException {
    return score(jmh("NotifyingBenchmark.commit")
        .param("notifying", "" + notifying)
        .param("flushMillis", "" + flushMillis)
        .threads(WRITERS));
  }

  private static ChainedOptionsBuilder jmh(String method) {
    return new OptionsBuilder()
        .include("\\." + method + "$")
        .forks(0)
        .timeUnit(SECONDS)
        .warmupIterations(1)
        .warmupTime(TimeValue.milliseconds(WARMUP_MILLIS))
        .measurementIterations(1)
        .measurementTime(TimeValue.milliseconds(MILLIS))
        .shouldFailOnError(true)
        .verbosity(VerboseMode.SILENT);
  }

  private static double score(ChainedOptionsBuilder benchmark) throws RunnerException {
    return new Runner(benchmark.build()).runSingle().getPrimaryResult().getScore();
  }

  /** A place among the run's files, which later turns find as this one left it. */
  static Path directory(String name) throws IOException {
    return Files.createDirectories(Path.of(System.getProperty("java.io.tmpdir"), "turn-" + name));
  }

  static Path emptyDirectory(String name) throws IOException {
    Path directory = directory(name);
    MoreFiles.deleteDirectoryContents(directory, RecursiveDeleteOption.ALLOW_INSECURE);
    return directory;
  }

  static void expect(String what, long expected, long actual) {
    if (expected != actual) {
      throw new IllegalStateException(what + ": expected " + expected + " but got " + actual);
    }
  }
}
