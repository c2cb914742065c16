package dev.belfry.launcher;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.Constants;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Which bundle runs for each jar of the deploy folder, and what ran before it. Thread-safe. No
 * method waits for a bundle, so listeners to bundles may call them.
 */
final class DeployedBundles {
  private static final Logger LOG = LoggerFactory.getLogger(DeployedBundles.class);

  final DeployFolder folder;
  final StoppedBundles stopped;

  private final Path previousFolder;
  private final Map<Path, Bundle> running = new ConcurrentSkipListMap<>();

  /** Jars that no longer hold what their bundle runs. */
  private final Set<Path> overwritten = ConcurrentHashMap.newKeySet();

  DeployedBundles(Path folder, Path previousFolder, StoppedBundles stopped) {
    this.folder = new DeployFolder(folder);
    this.previousFolder = previousFolder;
    this.stopped = stopped;
  }

  static String nameOf(Path jar) {
    return String.valueOf(jar.getFileName());
  }

  @Nullable
  Bundle bundleOf(Path jar) {
    return running.get(jar);
  }

  Optional<Path> jarOf(Predicate<Bundle> wanted) {
    return running.entrySet().stream()
        .filter(entry -> wanted.test(entry.getValue()))
        .map(Map.Entry::getKey)
        .findFirst();
  }

  Optional<Path> jarOf(String symbolicName) {
    return jarOf(bundle -> symbolicName.equals(bundle.getSymbolicName()));
  }

  /** Returns the bundle that the jar had. */
  @Nullable
  Bundle put(Path jar, Bundle bundle) {
    overwritten.remove(jar);
    return running.put(jar, bundle);
  }

  @Nullable
  Bundle remove(Path jar) {
    stopped.set(nameOf(jar), false);
    overwritten.remove(jar);
    return running.remove(jar);
  }

  /** Whether the launcher has installed a bundle from the folder. */
  boolean isOwn(Bundle bundle) {
    return bundle.getLocation().startsWith(folder.path.toUri().toString())
        && bundle.getLocation().contains("#");
  }

  /** Where the version before a bundle's present one is kept, if there was one. */
  Path previous(String symbolicName) {
    return previousFolder.resolve(Jars.fileName(symbolicName) + ".jar");
  }

  List<Path> allPrevious() throws IOException {
    return PrivateFiles.list(previousFolder, "*.jar");
  }

  /** The version that is kept so far goes only once the bundle's jar has been changed. */
  void keepAsPrevious(Bundle bundle, PrivateFiles.Step changeJar) throws IOException {
    PrivateFiles.write(
        previous(bundle.getSymbolicName()), out -> Jars.export(bundle, out), changeJar);
  }

  /** Keeps the bundle of a jar that somebody has overwritten, whether or not the new one works. */
  void noteOverwritten(Path jar) {
    Bundle old = running.get(jar);
    if (old != null) {
      overwritten.add(jar);
      try {
        keepAsPrevious(old, () -> {});
      } catch (IOException | IllegalStateException e) {
        LOG.warn("cannot keep {} for a rollback: {}", old, e.toString());
      }
    }
  }

  /** For a bundle that has already been updated or uninstalled. */
  void keepAsPrevious(Path jar) {
    try {
      if (Files.exists(jar) && !overwritten.contains(jar)) {
        String name = Jars.header(jar, Constants.BUNDLE_SYMBOLICNAME);
        PrivateFiles.write(previous(name), out -> Files.copy(jar, out));
      }
    } catch (IOException e) {
      LOG.warn("cannot keep {} for a rollback: {}", nameOf(jar), e.toString());
    }
  }
}
