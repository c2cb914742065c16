package dev.belfry.hostcheck;

import dev.belfry.api.Belfry;
import java.nio.file.Path;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.util.tracker.ServiceTracker;

/** Runs the check in a container, once all the plugins have arrived, and stops the container. */
public final class Activator implements BundleActivator {
  private static final int PLUGINS = 9;
  private static final long PATIENCE_MILLIS = 60_000;

  @Override
  public void start(BundleContext context) {
    new Thread(() -> {
          Bundle framework = context.getBundle(0);
          try (AutoCloseable stop = framework::stop) {
            Belfry belfry = awaitEngine(context);
            HostCheck.run(belfry);
            KarafShellCheck.runIfKaraf(context);
            UpdateCheck.run(context, belfry, Path.of(context.getProperty("check.application")));
          } catch (Exception e) {
            throw new IllegalStateException(e);
          }
        })
        .start();
  }

  @Override
  public void stop(BundleContext context) {}

  private static Belfry awaitEngine(BundleContext context) throws InterruptedException {
    ServiceTracker<Belfry, Belfry> engines = new ServiceTracker<>(context, Belfry.class, null);
    engines.open();
    for (long waited = 0; waited < PATIENCE_MILLIS; waited += 20) {
      Belfry belfry = engines.getService();
      if (belfry != null
          && belfry.management().plugins().rows().stream()
                  .filter(row -> row.contains("available") || row.contains("in use"))
                  .count()
              == PLUGINS) {
        return belfry;
      }
      Thread.sleep(20);
    }
    throw new IllegalStateException("the engine or a plugin did not arrive");
  }
}
