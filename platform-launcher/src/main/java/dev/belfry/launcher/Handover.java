package dev.belfry.launcher;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.function.LongFunction;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.wiring.FrameworkWiring;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts a bundle in the place of another, which goes on if the new one does not work. A plugin or
 * an extension starts beside the old one and takes over from it. Anything else may need a port that
 * the old one holds, so that is stopped first.
 */
record Handover(Services services) {
  private static final Logger LOG = LoggerFactory.getLogger(Handover.class);
  private static final long START_SECONDS = 60;

  /**
   * Why a bundle does not work.
   *
   * @param started whether it was started, and something in it then failed
   */
  record Failure(String reason, boolean started) {}

  static boolean isPlugin(Bundle bundle) {
    return String.valueOf(bundle.getHeaders("").get(Constants.IMPORT_PACKAGE))
        .matches("(?s).*dev\\.belfry\\.(sql\\.)?spi.*");
  }

  /** Returns null if the new bundle works. The caller then uninstalls the old one. */
  @Nullable
  Failure attempt(Bundle fresh, @Nullable Bundle old) {
    Bundle paused = null;
    Failure failure;
    try {
      if (old != null
          && old.getState() == Bundle.ACTIVE
          && !isPlugin(old)
          && wiring().resolveBundles(List.of(fresh))) {
        paused = old;
        old.stop(Bundle.STOP_TRANSIENT);
      }
      startInTime(fresh);
      String fault = faultOf(fresh, old);
      if (fault.isEmpty()) {
        return null;
      }
      failure = new Failure(fault, true);
      if (paused != null) {
        fresh.stop();
      }
    } catch (BundleException e) {
      failure = new Failure(reasonOf(e), false);
    }
    resume(paused);
    return failure;
  }

  void resume(@Nullable Bundle paused) {
    try {
      if (paused != null) {
        startInTime(paused);
      }
    } catch (BundleException e) {
      LOG.warn("cannot restart " + paused + ": " + reasonOf(e));
    }
  }

  /** Does not wait for a bundle whose start has outlasted the limit, and may never end. */
  void uninstall(@Nullable Bundle bundle) {
    if (bundle != null && bundle.getState() == Bundle.STARTING) {
      daemon("belfry-deploy-uninstall", () -> uninstallNow(bundle));
    } else {
      uninstallNow(bundle);
    }
  }

  private void uninstallNow(@Nullable Bundle bundle) {
    try {
      if (bundle != null && bundle.getState() != Bundle.UNINSTALLED) {
        bundle.uninstall();
        wiring().refreshBundles(List.of(bundle));
      }
    } catch (BundleException e) {
      LOG.warn("cannot uninstall " + bundle + ": " + reasonOf(e));
    }
  }

  static void daemon(String name, Runnable work) {
    // Gogo's streams are inherited thread-locals, and what a bundle prints belongs in the log.
    Thread thread = new Thread(null, work, name, 0, false);
    thread.setDaemon(true);
    thread.start();
  }

  private String faultOf(Bundle fresh, @Nullable Bundle old) {
    long id = fresh.getBundleId();
    String fault = services
        .get(LongFunction.class, "(belfry.entry=faults)")
        .map(engine -> String.valueOf(engine.apply(id)))
        .orElse("");
    if (!fault.isEmpty()) {
      return fault.replaceFirst("\\.$", "");
    }
    if (services
        .get(LongPredicate.class, "(component.name=dev.belfry.sql)")
        .filter(refuses -> refuses.test(id))
        .isPresent()) {
      return "its SQL extension is refused, and the log says why";
    }
    return old != null && isPlugin(old) && isUsed(old) && !isUsed(fresh)
        ? "it offers no plugin in place of the one in use"
        : "";
  }

  private static boolean isUsed(Bundle bundle) {
    var offered = bundle.getRegisteredServices();
    return offered != null
        && List.of(offered).stream().anyMatch(service -> service.getUsingBundles() != null);
  }

  private static void startInTime(Bundle bundle) throws BundleException {
    if (bundle.getHeaders("").get(Constants.FRAGMENT_HOST) != null) {
      return;
    }
    FutureTask<Bundle> start = new FutureTask<>(() -> {
      bundle.start();
      return bundle;
    });
    daemon("belfry-deploy-start", start);
    try {
      start.get(START_SECONDS, SECONDS);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof BundleException known
          ? known
          : new BundleException("it did not start", e.getCause());
    } catch (TimeoutException | InterruptedException e) {
      throw new BundleException("it did not start in " + START_SECONDS + " s, or was cancelled");
    }
  }

  private static String reasonOf(BundleException e) {
    String text = String.valueOf(e.getMessage());
    if (e.getType() == BundleException.RESOLVE_ERROR) {
      return text.replaceFirst(
          "(?s).*?missing requirement \\[.*?\\)\\] \\S+ (\\S+).*", "nothing provides $1");
    }
    return e.getCause() == null ? text : text + " " + e.getCause();
  }

  private FrameworkWiring wiring() {
    return services.context().getBundle().adapt(FrameworkWiring.class);
  }
}
