package dev.belfry.benchmarks;

import dev.belfry.api.Belfry;
import dev.belfry.api.Listener;
import dev.belfry.api.Session;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Path;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;

/** The load of {@link PlainChannelBenchmark}: one thread that sends and receives on one channel. */
public final class PlainExchange implements DoubleSupplier, AutoCloseable {
  private static final int PER_TURN = 50_000;
  private static final int PER_DRAIN = 1000;

  private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
  private final Belfry belfry;
  private final Session sender;
  private final Listener listener;
  private final List<String> payloads;

  public PlainExchange(Path directory, int perCommit) {
    belfry = Belfry.open(directory);
    sender = belfry.database("belfry").openSession();
    listener = belfry.database("belfry").listen("plain");
    payloads = IntStream.range(0, perCommit).mapToObj("%032d"::formatted).toList();
  }

  /** Takes one turn, and returns its notifications per second of this thread's CPU time. */
  @Override
  public double getAsDouble() {
    long startNanos = threads.getCurrentThreadCpuTime();
    for (int sent = 0; sent < PER_TURN; sent += PER_DRAIN) {
      exchange();
    }
    return PER_TURN * 1e9 / (threads.getCurrentThreadCpuTime() - startNanos);
  }

  @Override
  public void close() {
    belfry.close();
  }

  private void exchange() {
    for (int sent = 0; sent < PER_DRAIN; sent += payloads.size()) {
      sender.write(tx -> payloads.forEach(payload -> tx.publish("plain", payload)));
    }
    if (listener.drain(Integer.MAX_VALUE).size() != PER_DRAIN) {
      throw new IllegalStateException("a notification is missing");
    }
  }
}
