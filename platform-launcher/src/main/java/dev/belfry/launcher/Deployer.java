package dev.belfry.launcher;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.function.Predicate.not;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import java.util.function.LongPredicate;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.wiring.FrameworkWiring;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the installed bundles in step with the jars in a folder. A changed jar is installed beside
 * its old bundle, which goes only when the new one runs. File Install would update or uninstall
 * first, so that a half-copied or unfit jar took a working plugin down.
 */
final class Deployer {
  private static final Logger LOG = LoggerFactory.getLogger(Deployer.class);
  private static final long LOOK_MILLIS = 250;
  private static final long START_SECONDS = 60;

  private final BundleContext context;
  private final DeployFolder folder;
  private final Path copy;
  private final LongPredicate hasFailedPlugin;
  private final CountDownLatch stopping = new CountDownLatch(1);

  private final Map<Path, Bundle> running = new HashMap<>();

  /** Installed, and not yet fit to replace what runs. */
  private final Map<Path, Bundle> waiting = new LinkedHashMap<>();

  private final Map<Path, String> complaints = new HashMap<>();
  private int installs;

  Deployer(BundleContext context, Path folder, Path scratch, LongPredicate hasFailedPlugin) {
    this.context = context;
    this.folder = new DeployFolder(folder);
    this.copy = scratch.resolve("deploying.jar");
    this.hasFailedPlugin = hasFailedPlugin;
  }

  /** Installs what is there, and then watches. */
  void start() {
    catchUp();
    daemon("belfry-deploy", this::watch);
  }

  /** Returns once no more changes will be made. */
  void stop() {
    stopping.countDown();
    synchronized (this) {
      running.clear();
    }
  }

  private void watch() {
    try {
      while (!stopping.await(LOOK_MILLIS, MILLISECONDS)) {
        catchUp();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void catchUp() {
    if (stopping.getCount() == 0) {
      return;
    }
    try {
      DeployFolder.Changes changes = folder.look();
      // One that was uninstalled by hand throws at nearly every call.
      running.values().removeIf(Deployer::isUninstalled);
      waiting.values().removeIf(Deployer::isUninstalled);
      changes.changed().forEach(this::install);
      if (!changes.changed().isEmpty()) { // A newcomer may be what an earlier jar was lacking.
        List.copyOf(waiting.keySet()).forEach(this::promote);
      }
      for (Path jar : changes.gone()) {
        complaints.remove(jar);
        uninstall(waiting.remove(jar));
        uninstall(running.remove(jar));
      }
      if (!changes.gone().isEmpty()) { // A renamed jar may have needed its old self's port.
        waiting.keySet().stream().filter(not(running::containsKey)).toList().forEach(this::promote);
      }
    } catch (IOException | RuntimeException e) {
      warnOnce(copy, "cannot follow the deploy folder: " + e);
    }
  }

  private void install(Path jar) {
    try {
      DeployFolder.copyWhole(jar, copy);
      Bundle bundle;
      try (InputStream bytes = Files.newInputStream(copy)) {
        bundle = context.installBundle(jar.toUri() + "#" + ++installs, bytes);
      }
      if (bundle.getSymbolicName() == null) {
        uninstall(bundle);
        refuse(jar, "it is not an OSGi bundle: its manifest has no Bundle-SymbolicName");
      } else {
        uninstall(waiting.put(jar, bundle));
      }
    } catch (ZipException | EOFException e) {
      refuse(jar, "it is not a whole jar. If it is being copied, it is installed when that ends");
    } catch (IOException | BundleException | RuntimeException e) {
      refuse(jar, e.toString());
    }
  }

  private void promote(Path jar) {
    Bundle fresh = waiting.get(jar);
    Bundle old = running.get(jar);
    if (fresh == null) {
      return;
    }
    try {
      // A plugin hands over to its successor. Anything else may hold a port that the next needs.
      if (old != null && !isPlugin(old) && wiring().resolveBundles(List.of(fresh))) {
        old.stop();
      }
      startInTime(fresh);
    } catch (BundleException e) {
      refuse(jar, reasonOf(e));
      resume(old);
      return;
    }
    // The engine has logged why a plugin failed, and plugin:list or SHOW EXTENSIONS shows it.
    if (old == null || !(hasFailedPlugin.test(fresh.getBundleId()) || lostItsPlugin(old, fresh))) {
      waiting.remove(jar);
      complaints.remove(jar);
      uninstall(running.put(jar, fresh));
      LOG.info("deployed " + fresh.getSymbolicName() + " " + fresh.getVersion());
    }
  }

  private static boolean isUninstalled(Bundle bundle) {
    return bundle.getState() == Bundle.UNINSTALLED;
  }

  private static boolean isPlugin(Bundle bundle) {
    return String.valueOf(bundle.getHeaders("").get(Constants.IMPORT_PACKAGE))
        .matches(".*dev\\.belfry\\.(sql\\.)?spi.*");
  }

  /** Whether the old bundle's plugin is in use, and the new one's component did not start. */
  private static boolean lostItsPlugin(Bundle old, Bundle fresh) {
    return isPlugin(old) && isUsed(old) && !isUsed(fresh);
  }

  private static boolean isUsed(Bundle bundle) {
    var services = bundle.getRegisteredServices();
    return services != null
        && List.of(services).stream().anyMatch(service -> service.getUsingBundles() != null);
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
      throw new BundleException("it did not start in " + START_SECONDS + " s");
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

  private static void resume(@Nullable Bundle old) {
    try {
      if (old != null) {
        startInTime(old);
      }
    } catch (BundleException e) {
      LOG.warn("cannot restart " + old + ": " + reasonOf(e));
    }
  }

  private void uninstall(@Nullable Bundle bundle) {
    try {
      if (bundle != null && !isUninstalled(bundle)) {
        bundle.uninstall();
        wiring().refreshBundles(List.of(bundle));
      }
    } catch (BundleException e) {
      LOG.warn("cannot uninstall " + bundle + ": " + reasonOf(e));
    }
  }

  private void refuse(Path jar, String reason) {
    String outcome = running.containsKey(jar) ? " The earlier version keeps running." : "";
    warnOnce(jar, "cannot deploy %s: %s.%s".formatted(jar.getFileName(), reason, outcome));
  }

  private void warnOnce(Path subject, String message) {
    if (!message.equals(complaints.put(subject, message))) {
      LOG.warn(message);
    }
  }

  private FrameworkWiring wiring() {
    return context.getBundle().adapt(FrameworkWiring.class);
  }

  private static void daemon(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    thread.start();
  }
}
