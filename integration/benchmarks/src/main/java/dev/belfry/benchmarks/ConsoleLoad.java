package dev.belfry.benchmarks;

import dev.belfry.api.Belfry;
import dev.belfry.api.Database;
import dev.belfry.api.Listener;
import dev.belfry.api.Session;
import java.time.Duration;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;

/**
 * The load of {@link ConsoleBenchmark}, as a bundle of one class. It runs inside the server, where
 * no network slows it and so hides the console's cost. It notifies as fast as it can.
 */
public final class ConsoleLoad implements BundleActivator {
  private static final int IDLE_LISTENERS = 10_000;
  private static final int SENDERS = 2;

  private volatile boolean running = true;

  @Override
  public void start(BundleContext context) {
    Database db = context.getService(context.getServiceReference(Belfry.class)).database("belfry");
    for (int i = 0; i < IDLE_LISTENERS; i++) {
      db.listen("idle_" + i);
    }
    for (int i = 0; i < SENDERS; i++) {
      String channel = "busy_" + i;
      Listener listener = db.listen(channel);
      Session sender = db.openSession();
      repeat(() -> listener.poll(Duration.ofSeconds(1)));
      repeat(() -> sender.write(tx -> tx.publish(channel, "a payload of 24 bytes...")));
    }
  }

  @Override
  public void stop(BundleContext context) {
    running = false;
  }

  private void repeat(Runnable step) {
    Thread thread = new Thread(() -> {
      while (running) {
        step.run();
      }
    });
    thread.setDaemon(true);
    thread.start();
  }
}
