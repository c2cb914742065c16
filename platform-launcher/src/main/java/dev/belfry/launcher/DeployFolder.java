package dev.belfry.launcher;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** Tells which jars in a folder have changed or gone, once they have stopped changing. */
final class DeployFolder {
  /** What one look has found. */
  record Changes(List<Path> changed, List<Path> gone) {}

  private record Stamp(
      long size, FileTime modified, @Nullable Object key) {}

  private final Path folder;
  private final Map<Path, Stamp> reported = new HashMap<>();
  private @Nullable Map<Path, Stamp> lastLook;

  DeployFolder(Path folder) {
    this.folder = folder;
  }

  /** The first look reports every jar; a later one, what it and the look before agree on. */
  Changes look() throws IOException {
    Map<Path, Stamp> now = list();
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

  /** Copies a jar to where nobody writes, and fails unless every entry of the copy is intact. */
  static void copyWhole(Path jar, Path copy) throws IOException {
    Files.copy(jar, copy, REPLACE_EXISTING);
    try (ZipFile zip = new ZipFile(copy.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        CRC32 sum = new CRC32();
        try (InputStream bytes = new CheckedInputStream(zip.getInputStream(entry), sum)) {
          bytes.transferTo(OutputStream.nullOutputStream());
        }
        if (sum.getValue() != entry.getCrc()) {
          throw new ZipException(entry.getName() + " is damaged");
        }
      }
    }
  }

  private Map<Path, Stamp> list() throws IOException {
    Map<Path, Stamp> jars = new TreeMap<>();
    if (!Files.isDirectory(folder)) {
      return jars;
    }
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "[!.]*.jar")) {
      for (Path jar : files) {
        try {
          BasicFileAttributes file = Files.readAttributes(jar, BasicFileAttributes.class);
          if (file.isRegularFile()) {
            jars.put(jar, new Stamp(file.size(), file.lastModifiedTime(), file.fileKey()));
          }
        } catch (NoSuchFileException justDeleted) {
          jars.remove(jar);
        }
      }
    }
    return jars;
  }
}
