package dev.belfry.launcher;

import dev.belfry.launcher.Arguments.Verb;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.function.LongPredicate;
import java.util.function.ToIntBiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.launch.Framework;
import org.osgi.framework.launch.FrameworkFactory;

/**
 * One Felix, started stage by stage. A stop waits for the stage that is starting, and no other
 * starts after it.
 */
final class Platform {
  private static final long STOP_MILLIS = 30_000;

  /** The one stage whose bundles are large enough to be installed only when it starts. */
  private static final String CONSOLE = "console";

  /** Holds Felix's cache, so that nothing reaches a data directory that the engine refuses. */
  private final Path scratch;

  private final Path data;
  private final Framework felix;
  private final Map<String, List<String>> stages = new HashMap<>();
  private final Deque<Bundle> started = new ArrayDeque<>();
  private @Nullable Deployer deployer;
  private volatile boolean stopping;

  Platform(Arguments arguments) {
    try {
      scratch = Files.createTempDirectory("belfry-");
      data = arguments.verb == Verb.DEMO ? scratch.resolve("data") : arguments.data;
      felix = ServiceLoader.load(FrameworkFactory.class)
          .iterator()
          .next()
          .newFramework(FrameworkProperties.of(arguments, data, deploy(), scratch));
    } catch (IOException e) {
      throw new LaunchFailure("cannot create a temporary directory", e);
    }
  }

  Path data() {
    return data;
  }

  synchronized void startShell() {
    checkNotStopping();
    try {
      felix.start();
      Path bundles = Installation.bundles();
      for (String line : Main.resource("bundles.list").lines().toList()) {
        if (!line.isBlank() && !line.startsWith("#")) {
          String[] words = line.split("\\s+", 2);
          String location = "reference:" + bundles.resolve(words[1] + ".jar").toUri();
          stages.computeIfAbsent(words[0], stage -> new ArrayList<>()).add(location);
          if (!words[0].equals(CONSOLE)) {
            felix.getBundleContext().installBundle(location);
          }
        }
      }
    } catch (BundleException e) {
      throw new LaunchFailure("cannot install the bundles", e);
    }
    start("shell");
  }

  synchronized void startEngine() {
    start("plugin");
    // A deployed plugin may be what the data needs. But whatever is in that folder is run,
    // so in a directory that may be somebody else's it waits for the engine.
    boolean deployFirst = Files.isDirectory(deploy()) && isOurs();
    if (deployFirst) {
      startDeploying();
    }
    start("engine");
    if (find("dev.belfry.api.Belfry", null) == null) {
      throw new LaunchFailure("the engine did not start. Run with JAVA_OPTS=-Dbelfry.debug=true.");
    }
    if (!deployFirst) {
      try {
        Files.createDirectories(deploy(), ownerOnly());
      } catch (IOException e) {
        throw new LaunchFailure("cannot create the folder " + deploy(), e);
      }
      startDeploying();
    }
    start("service");
  }

  /** File Install takes the configuration files, and the deployer the jars. */
  private void startDeploying() {
    start("deploy");
    deployer = new Deployer(felix.getBundleContext(), deploy(), scratch, this::hasFailedPlugin);
    deployer.start();
  }

  private boolean hasFailedPlugin(long bundleId) {
    return Stream.of("dev.belfry.engine", "dev.belfry.sql")
        .map(component -> find(LongPredicate.class.getName(), "(component.name=" + component + ")"))
        .anyMatch(entry -> entry != null
            && felix.getBundleContext().getService(entry) instanceof LongPredicate refuses
            && refuses.test(bundleId));
  }

  synchronized void startServers() {
    start("serve");
  }

  synchronized void startConsole() {
    start(CONSOLE);
  }

  /** As {@link #shell}, for a short action that a stop waits for. */
  synchronized int startStep(String action, Map<String, Object> request) {
    return shell(action, request);
  }

  /** Calls the shell bundle's entry point, and returns the exit status. */
  @SuppressWarnings("unchecked") // the service property names the contract
  int shell(String action, Map<String, Object> request) {
    checkNotStopping();
    ServiceReference<?> entry = find(ToIntBiFunction.class.getName(), "(belfry.entry=shell)");
    Object service = entry == null ? null : felix.getBundleContext().getService(entry);
    if (service == null) {
      throw new LaunchFailure("the shell bundle did not start");
    }
    return ((ToIntBiFunction<String, Map<String, Object>>) service).applyAsInt(action, request);
  }

  void awaitStop() {
    try {
      felix.waitForStop(0);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Stops servers before the engine and the engine before its plugins. False after a failure. */
  boolean stop(PrintStream err) {
    stopping = true; // before the monitor, which the starting thread might else take again first
    return stopStages(err);
  }

  private void checkNotStopping() {
    if (stopping) {
      throw new LaunchFailure("it was stopped while it was starting");
    }
  }

  private synchronized boolean stopStages(PrintStream err) {
    if (deployer != null) {
      deployer.stop();
    }
    try {
      for (Bundle bundle : started) {
        if (bundle.getState() == Bundle.ACTIVE) {
          bundle.stop();
        }
      }
      felix.stop();
      felix.waitForStop(STOP_MILLIS);
      try (Stream<Path> files = Files.walk(scratch)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
      return true;
    } catch (BundleException | IOException | InterruptedException e) {
      err.println("belfry: could not stop cleanly: " + e);
      return false;
    }
  }

  private void start(String stage) {
    checkNotStopping();
    for (String location : stages.getOrDefault(stage, List.of())) {
      try {
        Bundle bundle = felix.getBundleContext().installBundle(location); // or finds it installed
        bundle.start();
        started.push(bundle);
      } catch (BundleException e) {
        throw new LaunchFailure("cannot start " + location.replaceFirst(".*/", ""), e);
      }
    }
    ServiceReference<?> failure = find("dev.belfry.api.BelfryException", null);
    if (failure != null) {
      throw new LaunchFailure(String.valueOf(failure.getProperty(Constants.SERVICE_DESCRIPTION)));
    }
  }

  private @Nullable ServiceReference<?> find(String type, @Nullable String filter) {
    try {
      ServiceReference<?>[] found = felix.getBundleContext().getAllServiceReferences(type, filter);
      return found == null ? null : found[0];
    } catch (InvalidSyntaxException e) {
      throw new IllegalArgumentException(e);
    }
  }

  private Path deploy() {
    return data.resolve("deploy");
  }

  /** Whoever may write to the deploy folder can run code as the server. */
  private FileAttribute<?>[] ownerOnly() {
    return data.getFileSystem().supportedFileAttributeViews().contains("posix")
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"))
        }
        : new FileAttribute<?>[0];
  }

  private boolean isOurs() {
    try (Stream<Path> files = Files.list(data)) {
      return Files.exists(data.resolve("belfry.manifest"))
          || files.allMatch(
              file -> String.valueOf(file.getFileName()).matches("deploy|belfry\\..*"));
    } catch (IOException theEngineReportsIt) {
      return false;
    }
  }
}
