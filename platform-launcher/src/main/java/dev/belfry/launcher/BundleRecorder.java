package dev.belfry.launcher;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleEvent;
import org.osgi.framework.SynchronousBundleListener;
import org.osgi.framework.startlevel.BundleStartLevel;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes what is done to bundles through Felix itself last, before the call that did it returns. An
 * installed or updated bundle becomes a jar in the deploy folder, and a stop is noted.
 *
 * @param builtIn the artifact ids of the distribution's bundles that may stay stopped, by location
 */
record BundleRecorder(DeployedBundles deployed, Map<String, String> builtIn)
    implements SynchronousBundleListener {
  private static final Logger LOG = LoggerFactory.getLogger(BundleRecorder.class);

  @Override
  public void bundleChanged(BundleEvent event) {
    Bundle bundle = event.getBundle();
    Path jar = deployed.jarOf(bundle::equals).orElse(null);
    String name = nameOf(bundle);
    try {
      if (event.getType() == BundleEvent.INSTALLED) {
        adopt(bundle);
      } else if (event.getType() == BundleEvent.UPDATED && jar != null) {
        deployed.keepAsPrevious(jar);
        deployed.folder.put(jar, out -> Jars.export(bundle, out));
        deployed.put(jar, bundle);
      } else if (event.getType() == BundleEvent.UNINSTALLED && jar != null) {
        deployed.keepAsPrevious(jar);
        deployed.remove(jar);
        deployed.folder.remove(jar);
      } else if (event.getType() == BundleEvent.STARTED && !name.isEmpty() && isWanted(bundle)) {
        deployed.stopped.set(name, false);
      } else if (event.getType() == BundleEvent.STOPPED) {
        noteStop(bundle);
      }
    } catch (IOException e) {
      LOG.error("a restart will forget what was done to {}: {}", bundle, e.toString());
    }
  }

  /** The shell calls this too, since Felix has no event for stopping a bundle that is idle. */
  void noteStop(Bundle bundle) {
    String name = nameOf(bundle);
    if (!name.isEmpty() && !isWanted(bundle)) {
      deployed.stopped.set(name, true);
    }
  }

  /** Its name among the {@link StoppedBundles}; empty if its stops do not last. */
  String nameOf(Bundle bundle) {
    return deployed
        .jarOf(bundle::equals)
        .map(DeployedBundles::nameOf)
        .orElse(builtIn.getOrDefault(bundle.getLocation(), ""));
  }

  private void adopt(Bundle bundle) throws IOException {
    if (!deployed.isOwn(bundle) && !Installation.has(bundle) && bundle.getSymbolicName() != null) {
      Path jar = deployed.folder.freeName(bundle.getSymbolicName());
      deployed.stopped.set(DeployedBundles.nameOf(jar), true);
      deployed.folder.put(jar, out -> Jars.export(bundle, out));
      deployed.put(jar, bundle);
    }
  }

  /** An update, a refresh and a transient stop leave this as it was. */
  private static boolean isWanted(Bundle bundle) {
    return bundle.adapt(BundleStartLevel.class).isPersistentlyStarted();
  }
}
