package dev.belfry.launcher;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;

/** The distribution's bundles, started in the stages of {@code bundles.list}. For one thread. */
final class Stages {
  /** The one stage whose bundles are large enough to be installed only when it starts. */
  static final String CONSOLE = "console";

  /** Without one of the others there would be no engine, or no shell to start it from. */
  private static final Set<String> MAY_STAY_STOPPED = Set.of("plugin", "service", "serve");

  private final BundleContext context;
  private final StoppedBundles stopped;
  private final Map<String, List<String>> artifacts = new HashMap<>();
  private final Map<String, String> stoppable = new HashMap<>();
  private final Deque<Bundle> started = new ArrayDeque<>();

  Stages(BundleContext context, StoppedBundles stopped) throws BundleException {
    this.context = context;
    this.stopped = stopped;
    for (String line : Main.resource("bundles.list").lines().toList()) {
      if (!line.isBlank() && !line.startsWith("#")) {
        String[] words = line.split("\\s+", 2);
        artifacts.computeIfAbsent(words[0], stage -> new ArrayList<>()).add(words[1]);
        if (MAY_STAY_STOPPED.contains(words[0]) || words[1].equals("belfry-console")) {
          stoppable.put(Installation.locationOf(words[1]), words[1]);
        }
        if (!words[0].equals(CONSOLE)) {
          context.installBundle(Installation.locationOf(words[1]));
        }
      }
    }
  }

  /** The artifact ids of the bundles that may stay stopped, by their locations. */
  Map<String, String> stoppable() {
    return Map.copyOf(stoppable);
  }

  void start(String stage) {
    for (String artifact : artifacts.getOrDefault(stage, List.of())) {
      try {
        Bundle bundle = context.installBundle(Installation.locationOf(artifact)); // or finds it
        started.push(bundle);
        if (!stopped.contains(artifact)) {
          bundle.start();
        }
      } catch (BundleException e) {
        throw new LaunchFailure("cannot start " + artifact, e);
      }
    }
  }

  /** Stops servers before the engine, and the engine before its plugins. */
  void stop() throws BundleException {
    for (Bundle bundle : started) {
      if (bundle.getState() == Bundle.ACTIVE) {
        bundle.stop(Bundle.STOP_TRANSIENT);
      }
    }
  }
}
