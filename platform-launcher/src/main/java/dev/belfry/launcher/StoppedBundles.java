package dev.belfry.launcher;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The bundles that an operator has stopped, and that therefore stay stopped at the next start. Each
 * is known by its artifact id, or by its jar's name in the deploy folder. Thread-safe.
 */
final class StoppedBundles {
  private static final Logger LOG = LoggerFactory.getLogger(StoppedBundles.class);

  private final Path file;
  private final Set<String> names = new TreeSet<>();
  private boolean recording;

  StoppedBundles(Path file) {
    this.file = file;
  }

  synchronized void load() {
    try {
      if (Files.exists(file)) {
        PrivateFiles.readText(file).lines().forEach(names::add);
      }
    } catch (IOException e) {
      throw new LaunchFailure("cannot read " + file, e);
    }
  }

  /** Nothing is written before this process holds the data directory. */
  synchronized void startRecording() {
    recording = true;
  }

  synchronized boolean contains(String name) {
    return names.contains(name);
  }

  synchronized void set(String name, boolean stopped) {
    if (recording && (stopped ? names.add(name) : names.remove(name))) {
      try {
        PrivateFiles.writeText(file, names.stream().map(line -> line + "\n").collect(joining()));
      } catch (IOException e) {
        LOG.error("a restart will forget that {} was stopped or started: {}", name, e.toString());
      }
    }
  }
}
