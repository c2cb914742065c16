package dev.belfry.launcher;

import dev.belfry.launcher.Arguments.Verb;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToIntBiFunction;
import java.util.stream.Stream;
import org.osgi.framework.AllServiceListener;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceEvent;
import org.osgi.framework.launch.Framework;
import org.osgi.framework.launch.FrameworkFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One Felix, started stage by stage. A stop waits for the stage that is starting, and no other
 * starts after it.
 */
final class Platform implements Stoppable {
  private static final Logger LOG = LoggerFactory.getLogger(Platform.class);
  private static final long STOP_MILLIS = 30_000;
  private static final String SHELL = "(belfry.entry=shell)";

  /** Holds Felix's cache, so that nothing reaches a data directory that the engine refuses. */
  private final Path scratch;

  private final Path data;
  private final Framework felix;
  private final Services services;
  private final Stages stages;
  private final DeployedBundles deployed;
  private final Deployer deployer;
  private final KeptConfigurations configurations;
  private volatile boolean serving;
  private volatile boolean stopping;

  Platform(Arguments arguments, LogLines log) {
    try {
      scratch = Files.createTempDirectory("belfry-");
    } catch (IOException e) {
      throw new LaunchFailure("cannot create a temporary directory", e);
    }
    try {
      data = arguments.verb == Verb.DEMO ? scratch.resolve("data") : arguments.data;
      Path deploy = data.resolve("deploy");
      Path kept = data.resolve("belfry.container");
      felix = ServiceLoader.load(FrameworkFactory.class)
          .iterator()
          .next()
          .newFramework(FrameworkProperties.of(arguments, data, deploy, scratch));
      felix.start();
      services = new Services(felix.getBundleContext());
      StoppedBundles stopped = new StoppedBundles(kept.resolve("stopped"));
      stages = new Stages(services.context(), stopped);
      deployed = new DeployedBundles(deploy, kept.resolve("previous"), stopped);
      deployer = new Deployer(services, deployed, scratch);
      configurations = new KeptConfigurations(services, kept.resolve("configurations"));
    } catch (IOException | BundleException e) {
      try {
        deleteScratch();
      } catch (IOException alsoFailed) {
        e.addSuppressed(alsoFailed);
      }
      throw new LaunchFailure("cannot install the bundles", e);
    }
    services.publish(Supplier.class, log::recent, "log");
  }

  Path data() {
    return data;
  }

  synchronized void startShell() {
    start("shell");
  }

  synchronized void startEngine() {
    // What an operator has left may be what the data needs. But whatever is there is run, so in a
    // directory that may be somebody else's it waits for the engine.
    boolean ours = isOurs();
    if (ours) {
      deployed.stopped.load();
      configurations.restore();
    }
    start("plugin");
    boolean deployFirst = ours && Files.isDirectory(deployed.folder.path);
    if (deployFirst) {
      startDeploying();
    }
    checkNotStopping();
    stages.start("engine");
    List<Bundle> needed = isEngineOpen() ? List.of() : startNeededPlugins();
    checkNoFailure();
    if (!isEngineOpen()) {
      throw new LaunchFailure("the engine did not start. Run with JAVA_OPTS=-Dbelfry.debug=true.");
    }
    startRecording(needed);
    if (!deployFirst) {
      try {
        PrivateFiles.createFolders(deployed.folder.path);
      } catch (IOException e) {
        throw new LaunchFailure("cannot create the folder " + deployed.folder.path, e);
      }
      startDeploying();
    }
    start("service");
  }

  /** File Install takes the configuration files, and the deployer the jars. */
  private void startDeploying() {
    start("deploy");
    deployer.start();
  }

  /** Without an engine there is no shell, so a stop that keeps the data from opening is lifted. */
  private List<Bundle> startNeededPlugins() {
    List<Bundle> idle = Stream.of(services.context().getBundles())
        .filter(bundle -> deployed.stopped.contains(recorder().nameOf(bundle)))
        .filter(bundle -> String.valueOf(bundle.getHeaders("").get(Constants.IMPORT_PACKAGE))
            .contains("dev.belfry.spi"))
        .toList();
    List<List<Bundle>> attempts =
        Stream.concat(idle.stream().map(List::of), Stream.of(idle)).toList();
    Handover handover = new Handover(services);
    for (List<Bundle> attempt : attempts) {
      attempt.forEach(handover::resume);
      if (isEngineOpen()) {
        return attempt;
      }
      for (Bundle bundle : attempt) {
        try {
          bundle.stop();
        } catch (BundleException e) {
          throw new LaunchFailure("cannot stop " + bundle, e);
        }
      }
    }
    return List.of();
  }

  private void startRecording(List<Bundle> needed) {
    deployed.stopped.startRecording();
    for (Bundle bundle : needed) {
      LOG.warn(
          "{} was stopped, and has been started since the data needs it", bundle.getSymbolicName());
      deployed.stopped.set(recorder().nameOf(bundle), false);
    }
    services.context().addBundleListener(recorder());
    Consumer<Bundle> stops = recorder()::noteStop;
    services.publish(Consumer.class, stops, "stopped");
    configurations.startRecording();
    Deployments deployments = new Deployments(deployer, deployed, services.context(), scratch);
    services.publish(BiFunction.class, deployments, "deploy");
    services.publish(Supplier.class, deployments::list, "deployed");
    services.publish(Supplier.class, this::problems, "problems");
  }

  private BundleRecorder recorder() {
    return new BundleRecorder(deployed, stages.stoppable());
  }

  /** For the engine's health. An empty text is no problem. */
  private Map<String, String> problems() {
    Bundle gateway = services.context().getBundle(Installation.locationOf("belfry-pgwire"));
    boolean missed = serving && (gateway == null || gateway.getState() != Bundle.ACTIVE);
    return Map.of(
        "jars",
        String.join(" ", deployer.problems().values()),
        "gateway",
        missed ? "the bundle dev.belfry.pgwire is not running" : "");
  }

  /** Starts the gateway and the remote shell, which each new version of the shell starts again. */
  synchronized int startServers(Map<String, Object> request) {
    start("serve");
    serving = true;
    services.context().addServiceListener((AllServiceListener) event -> {
      if (event.getType() == ServiceEvent.REGISTERED
          && "shell".equals(event.getServiceReference().getProperty(Services.ENTRY))
          && !stopping) {
        shell("serve", request);
      }
    });
    return shell("serve", request);
  }

  synchronized void startConsole() {
    start(Stages.CONSOLE);
  }

  /** As {@link #shell}, for a short action that a stop waits for. */
  synchronized int startStep(String action, Map<String, Object> request) {
    return shell(action, request);
  }

  boolean hasShell() {
    return felix.getState() == Bundle.ACTIVE
        && services.find(ToIntBiFunction.class.getName(), SHELL).isPresent();
  }

  /** Calls the shell bundle's entry point, and returns the exit status. */
  @SuppressWarnings("unchecked") // the service property names the contract
  int shell(String action, Map<String, Object> request) {
    checkNotStopping();
    ToIntBiFunction<String, Map<String, Object>> entry = services
        .get(ToIntBiFunction.class, SHELL)
        .orElseThrow(() -> new LaunchFailure("the shell bundle did not start"));
    return entry.applyAsInt(action, request);
  }

  void awaitStop() {
    try {
      felix.waitForStop(0);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public boolean stop(PrintStream err) {
    stopping = true; // before the monitor, which the starting thread might else take again first
    return stopStages(err);
  }

  private void checkNotStopping() {
    if (stopping) {
      throw new LaunchFailure("it was stopped while it was starting");
    }
  }

  private synchronized boolean stopStages(PrintStream err) {
    deployer.stop();
    try {
      if (felix.getState() == Bundle.ACTIVE) {
        stages.stop();
        felix.stop();
      }
      felix.waitForStop(STOP_MILLIS);
      deleteScratch();
      return true;
    } catch (BundleException | IOException | InterruptedException e) {
      err.println("belfry: could not stop cleanly: " + e);
      return false;
    }
  }

  private void deleteScratch() throws IOException {
    try (Stream<Path> files = Files.walk(scratch)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }

  private void start(String stage) {
    checkNotStopping();
    stages.start(stage);
    checkNoFailure();
  }

  private void checkNoFailure() {
    services.find("dev.belfry.api.BelfryException", null).ifPresent(failure -> {
      throw new LaunchFailure(String.valueOf(failure.getProperty(Constants.SERVICE_DESCRIPTION)));
    });
  }

  private boolean isEngineOpen() {
    return services.find("dev.belfry.api.Belfry", null).isPresent();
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
