package dev.belfry.pgwire.access;

import dev.belfry.api.Belfry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Finds an engine's data directory, for the gateway's own files. */
final class DataFolder {
  private DataFolder() {}

  /** Nothing for an engine that has no disk. */
  static Optional<Path> of(Belfry belfry) {
    return belfry.management().status().rows().stream()
        .filter(row -> "directory".equals(row.get(0)))
        .map(row -> String.valueOf(row.get(1)))
        .filter(location -> !location.equals("mem:"))
        .map(Path::of)
        .filter(Files::isDirectory)
        .findAny();
  }
}
