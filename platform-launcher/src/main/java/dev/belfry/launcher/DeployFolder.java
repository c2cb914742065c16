package dev.belfry.launcher;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The jars in a folder. It tells which of them somebody else has changed or removed, once they have
 * stopped changing. Thread-safe.
 */
final class DeployFolder {
  /** What one look has found. */
  record Changes(List<Path> changed, List<Path> gone) {}

  private record Stamp(
      long size, FileTime modified, @Nullable Object key) {
    static Stamp of(Path jar) throws IOException {
      BasicFileAttributes file = Files.readAttributes(jar, BasicFileAttributes.class);
      return new Stamp(file.size(), file.lastModifiedTime(), file.fileKey());
    }
  }

  final Path path;

  private final Map<Path, Stamp> reported = new HashMap<>();
  private @Nullable Map<Path, Stamp> lastLook;

  DeployFolder(Path path) {
    this.path = path;
  }

  /** The first look reports every jar; a later one, what it and the look before agree on. */
  synchronized Changes look() throws IOException {
    Map<Path, Stamp> now = stamps();
    Map<Path, Stamp> before = lastLook == null ? now : lastLook;
    lastLook = now;
    List<Path> changed = new ArrayList<>();
    now.forEach((jar, stamp) -> {
      if (stamp.equals(before.get(jar)) && !stamp.equals(reported.put(jar, stamp))) {
        changed.add(jar);
      }
    });
    List<Path> gone = reported.keySet().stream()
        .filter(jar -> !now.containsKey(jar) && !before.containsKey(jar))
        .toList();
    gone.forEach(reported::remove);
    return new Changes(changed, gone);
  }

  /** Writes a jar that no look reports. */
  synchronized void put(Path jar, PrivateFiles.Contents contents) throws IOException {
    PrivateFiles.write(jar, contents);
    reported.put(jar, Stamp.of(jar));
  }

  synchronized void remove(Path jar) throws IOException {
    PrivateFiles.delete(jar);
    reported.remove(jar);
  }

  /** A name for a bundle's jar that no file has. */
  Path freeName(String symbolicName) {
    Path jar = path.resolve(Jars.fileName(symbolicName) + ".jar");
    for (int copy = 2; Files.exists(jar); copy++) {
      jar = path.resolve(Jars.fileName(symbolicName) + "-" + copy + ".jar");
    }
    return jar;
  }

  List<Path> jars() throws IOException {
    return PrivateFiles.list(path, "[!.]*.jar").stream()
        .filter(Files::isRegularFile)
        .toList();
  }

  private Map<Path, Stamp> stamps() throws IOException {
    Map<Path, Stamp> stamps = new TreeMap<>();
    for (Path jar : jars()) {
      try {
        stamps.put(jar, Stamp.of(jar));
      } catch (NoSuchFileException justDeleted) {
        stamps.remove(jar);
      }
    }
    return stamps;
  }
}
