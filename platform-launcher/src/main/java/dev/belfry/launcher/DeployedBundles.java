package dev.belfry.launcher;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.Constants;

/**
 * Which bundle runs for each jar of the deploy folder, and what ran before it. Thread-safe. No
 * method waits for a bundle, so listeners to bundles may call them.
 */
final class DeployedBundles {
  final DeployFolder folder;
  final StoppedBundles stopped;

  private final Path previousFolder;
  private final Map<Path, Bundle> running = new ConcurrentSkipListMap<>();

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
    return running.put(jar, bundle);
  }

  @Nullable
  Bundle remove(Path jar) {
    stopped.set(nameOf(jar), false);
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

  void keepAsPrevious(Bundle bundle) throws IOException {
    PrivateFiles.write(previous(bundle.getSymbolicName()), out -> Jars.export(bundle, out));
  }

  /** For a bundle that has already been updated or uninstalled. */
  void keepAsPrevious(Path jar) throws IOException {
    if (Files.exists(jar)) {
      String name = Jars.header(jar, Constants.BUNDLE_SYMBOLICNAME);
      PrivateFiles.write(previous(name), out -> Files.copy(jar, out));
    }
  }
}
