package dev.belfry.compare;

import static java.util.concurrent.TimeUnit.MINUTES;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** {@code belfry serve}, in Felix and with every default but the ports. */
final class BelfryServer implements Server {
  private static final String LAUNCHER = Options.ROOT.resolve("belfry").toString();

  private final Workshop workshop;
  private final String data;
  private final int port = Workshop.freePort();
  private final Process process;

  BelfryServer(Workshop workshop) throws IOException, InterruptedException {
    this.workshop = workshop;
    data = workshop.directory.resolve("served").toString();
    Path log = workshop.directory.resolve("belfry.log");
    process = workshop.start(
        List.of(LAUNCHER, "--data", data, "--port", "" + port, "--console-port", "0", "serve"),
        log);
    workshop.atClose(this);
    long startNanos = System.nanoTime();
    while (!isListening()) {
      if (!process.isAlive() || System.nanoTime() - startNanos > MINUTES.toNanos(5)) {
        throw new IOException("Belfry did not start: " + Workshop.tail(log));
      }
      Thread.sleep(100);
    }
  }

  @Override
  public String name() {
    return Series.BELFRY;
  }

  @Override
  public int port() {
    return port;
  }

  @Override
  public long flightsBytes() throws IOException, InterruptedException {
    List<String> lines = workshop.run(List.of(
        LAUNCHER, "--data", data, "--format", "csv", "attach", "-c", "index:stats flights"));
    List<List<String>> rows = lines.stream()
        .map(line -> List.of(line.split(",", -1)))
        .dropWhile(row -> !row.contains("bytes"))
        .toList();
    int bytes = rows.get(0).indexOf("bytes");
    return rows.stream()
        .skip(1)
        .mapToLong(row -> Long.parseLong(row.get(bytes)))
        .sum();
  }

  /** The share of one core that the server uses while the caller sleeps. */
  double percentOfCoreOver(Duration time) throws InterruptedException {
    Duration before = processorTime();
    Thread.sleep(time.toMillis());
    return 100.0 * processorTime().minus(before).toMillis() / time.toMillis();
  }

  private Duration processorTime() {
    return process.info().totalCpuDuration().orElseThrow();
  }

  private boolean isListening() throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      return true;
    } catch (ConnectException notYet) {
      return false;
    }
  }

  /** Asks first, so that a profiler inside the server can write its file. */
  @Override
  public void close() {
    process.destroy();
    process.onExit().completeOnTimeout(process, 1, MINUTES).join();
    Workshop.kill(process);
  }
}
