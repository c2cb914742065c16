package dev.belfry.launcher;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CountDownLatch;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the installed bundles in step with the jars in the deploy folder, one change at a time. A
 * new jar is installed beside its old bundle, which goes only when the new one works. File Install
 * would update or uninstall first, so that a half-copied or unfit jar took a working plugin down.
 */
final class Deployer {
  private static final Logger LOG = LoggerFactory.getLogger(Deployer.class);
  private static final long LOOK_MILLIS = 250;

  private final BundleContext context;
  private final DeployedBundles deployed;
  private final Handover handover;
  private final Path copy;
  private final CountDownLatch stopping = new CountDownLatch(1);

  /** Installed, and not yet fit to replace what runs. */
  private final Map<Path, Bundle> waiting = new LinkedHashMap<>();

  private final Map<Path, String> problems = new ConcurrentSkipListMap<>();
  private boolean watching;
  private int installs;

  Deployer(Services services, DeployedBundles deployed, Path scratch) {
    this.context = services.context();
    this.deployed = deployed;
    this.handover = new Handover(services);
    this.copy = scratch.resolve("deploying.jar");
  }

  /** Installs what is there, and then watches. */
  synchronized void start() {
    catchUp();
    watching = true;
    Handover.daemon("belfry-deploy", this::watch);
  }

  /** Returns once no more changes will be made. */
  void stop() {
    stopping.countDown();
    synchronized (this) {
      waiting.clear();
    }
  }

  /** Why each jar that is not deployed is not. */
  Map<Path, String> problems() {
    return problems;
  }

  /** Deploys a jar from elsewhere, in place of the bundle of its name, or changes nothing. */
  synchronized Bundle install(Path source) throws IOException {
    String name = copyBundle(source);
    refuseBuiltIn(name);
    Path jar = deployed.jarOf(name).orElseGet(() -> deployed.folder.freeName(name));
    Bundle old = deployed.bundleOf(jar);
    boolean wasActive = old != null && old.getState() == Bundle.ACTIVE;
    Bundle fresh = installCopy(jar);
    try {
      Handover.Failure failure = handover.attempt(fresh, old);
      if (failure != null) {
        throw new IOException(failure.reason());
      }
      changeJar(old, () -> deployed.folder.put(jar, out -> Files.copy(copy, out)));
    } catch (IOException e) {
      handover.uninstall(fresh);
      handover.resume(wasActive ? old : null);
      throw e;
    }
    handover.uninstall(waiting.remove(jar));
    settle(jar, fresh);
    retryNewcomers();
    return fresh;
  }

  /** Removes a jar with its bundle, which is kept for a rollback. */
  synchronized void uninstall(Path jar) throws IOException {
    changeJar(deployed.bundleOf(jar), () -> deployed.folder.remove(jar));
    forget(jar);
  }

  private void changeJar(@Nullable Bundle old, PrivateFiles.Step change) throws IOException {
    if (old == null) {
      change.take();
    } else {
      deployed.keepAsPrevious(old, change);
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
      DeployFolder.Changes changes = deployed.folder.look();
      problems.remove(deployed.folder.path);
      // One that was uninstalled by hand throws at nearly every call.
      waiting.values().removeIf(bundle -> bundle.getState() == Bundle.UNINSTALLED);
      changes.changed().forEach(this::stage);
      if (!changes.changed().isEmpty()) { // A newcomer may be what an earlier jar was lacking.
        List.copyOf(waiting.keySet()).forEach(this::promote);
      }
      changes.gone().forEach(this::forget);
      if (!changes.gone().isEmpty()) { // A renamed jar may have needed its old self's port.
        retryNewcomers();
      }
    } catch (IOException | RuntimeException e) {
      warnOnce(deployed.folder.path, "cannot follow the deploy folder: " + e);
    }
  }

  private void retryNewcomers() {
    waiting.keySet().stream()
        .filter(jar -> deployed.bundleOf(jar) == null)
        .toList()
        .forEach(this::promote);
  }

  private void stage(Path jar) {
    try {
      deployed.noteOverwritten(jar);
      copyBundle(jar);
      Bundle bundle = installCopy(jar);
      if (!watching && deployed.stopped.contains(DeployedBundles.nameOf(jar))) {
        deployed.put(jar, bundle);
        return;
      }
      handover.uninstall(waiting.put(jar, bundle));
    } catch (IOException | RuntimeException e) {
      refuse(jar, e instanceof IOException ? String.valueOf(e.getMessage()) : e.toString());
    }
  }

  private void promote(Path jar) {
    Bundle fresh = waiting.get(jar);
    Bundle old = deployed.bundleOf(jar);
    if (fresh == null) {
      return;
    }
    Handover.Failure failure = handover.attempt(fresh, old);
    if (failure == null) {
      waiting.remove(jar);
      settle(jar, fresh);
    } else if (!failure.started() && (old == null || fresh.getState() == Bundle.INSTALLED)) {
      refuse(jar, failure.reason());
    } else if (old == null) { // It runs, so that a configuration can still mend it.
      waiting.remove(jar);
      problems.remove(jar);
      deployed.put(jar, fresh);
      if (!Handover.isPlugin(fresh)) {
        LOG.warn("{} does not work: {}", jar.getFileName(), failure.reason());
      }
    } else if (failure.started() && Handover.isPlugin(fresh)) {
      // The engine has logged why, and plugin:list shows it.
      problems.put(jar, refusal(jar, failure.reason()));
    } else { // Each further attempt would stop the old one again.
      handover.uninstall(waiting.remove(jar));
      refuse(jar, failure.reason());
    }
  }

  private void settle(Path jar, Bundle fresh) {
    problems.remove(jar);
    deployed.stopped.set(DeployedBundles.nameOf(jar), false);
    handover.uninstall(deployed.put(jar, fresh));
    LOG.info("deployed " + fresh.getSymbolicName() + " " + fresh.getVersion());
  }

  private void forget(Path jar) {
    problems.remove(jar);
    handover.uninstall(waiting.remove(jar));
    handover.uninstall(deployed.remove(jar));
  }

  /** Takes a private copy, and returns its symbolic name. */
  private String copyBundle(Path jar) throws IOException {
    try {
      Jars.copyWhole(jar, copy);
    } catch (ZipException | EOFException e) {
      throw new IOException("it is not a whole jar", e);
    }
    String name = Jars.header(copy, Constants.BUNDLE_SYMBOLICNAME);
    if (name.isEmpty()) {
      throw new IOException("it is not an OSGi bundle: its manifest has no Bundle-SymbolicName");
    }
    return name;
  }

  private Bundle installCopy(Path jar) throws IOException {
    try (InputStream bytes = Files.newInputStream(copy)) {
      return context.installBundle(jar.toUri() + "#" + ++installs, bytes);
    } catch (BundleException e) {
      throw new IOException(e.getMessage() + (e.getCause() == null ? "" : " " + e.getCause()), e);
    }
  }

  /** A second engine, shell or gateway would fight the first for its lock, socket or port. */
  private void refuseBuiltIn(String name) throws IOException {
    for (Bundle bundle : context.getBundles()) {
      if (name.equals(bundle.getSymbolicName())
          && Installation.has(bundle)
          && bundle.getState() == Bundle.ACTIVE
          && !String.valueOf(bundle.getHeaders("").get(Constants.PROVIDE_CAPABILITY))
              .matches(".*objectClass[^;]*dev\\.belfry\\.(sql\\.)?spi\\..*")) {
        throw new IOException(name + " is part of Belfry, and only plugins can be replaced");
      }
    }
  }

  private void refuse(Path jar, String reason) {
    warnOnce(jar, refusal(jar, reason));
  }

  private String refusal(Path jar, String reason) {
    String outcome = deployed.bundleOf(jar) == null ? "" : " The earlier version keeps running.";
    return "cannot deploy %s: %s.%s".formatted(jar.getFileName(), reason, outcome);
  }

  private void warnOnce(Path subject, String message) {
    if (!message.equals(problems.put(subject, message))) {
      LOG.warn(message);
    }
  }
}
