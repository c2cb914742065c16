package dev.belfry.shell.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.shell.files.PrivateFiles;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;
import java.util.UUID;
import java.util.zip.GZIPOutputStream;

/** Writes a file whole or not at all, so that a failed export never replaces a good one. */
public final class Exporter {
  private static final int BUFFER_BYTES = 1 << 16;

  /** Writes the text, and returns the number of rows. */
  public interface Contents {
    /** Does not close {@code out}. */
    long writeTo(Writer out) throws IOException;
  }

  private Exporter() {}

  /** Writes UTF-8, gzipped if the name ends in {@code .gz}. A new file is for its owner alone. */
  public static long write(Path file, Contents contents) throws IOException {
    boolean gzipped = file.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
    boolean exists = Files.exists(file);
    if (exists && !Files.isRegularFile(file)) {
      return write(file, gzipped, contents); // a pipe or a device cannot be replaced
    }
    Path target = exists ? file.toRealPath() : file;
    Path folder = target.resolveSibling("");
    Path draft = folder.resolve(".belfry-export-" + UUID.randomUUID());
    if (!Files.isDirectory(folder)) {
      throw new NoSuchFileException(folder.toString());
    }
    try {
      PrivateFiles.create(draft);
      long rows = write(draft, gzipped, contents);
      if (exists && PrivateFiles.hasModes(target)) {
        Files.setPosixFilePermissions(draft, Files.getPosixFilePermissions(target));
      }
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
      return rows;
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private static long write(Path file, boolean gzipped, Contents contents) throws IOException {
    try (OutputStream bytes = Files.newOutputStream(file);
        Writer out = new BufferedWriter(
            new OutputStreamWriter(
                gzipped ? new GZIPOutputStream(bytes, BUFFER_BYTES) : bytes, UTF_8),
            BUFFER_BYTES)) {
      return contents.writeTo(out);
    }
  }
}
