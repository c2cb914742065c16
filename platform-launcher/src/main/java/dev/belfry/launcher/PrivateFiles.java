package dev.belfry.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Writes in the data directory, where whoever may write can run code as the server. */
final class PrivateFiles {
  /** Writes a file's bytes. */
  interface Contents {
    void writeTo(OutputStream out) throws IOException;
  }

  /** Another change of files. */
  interface Step {
    void take() throws IOException;
  }

  private static final String VERSION_LINE = "belfry 1\n";

  private PrivateFiles() {}

  static Path createFolders(Path folder) throws IOException {
    return hasModes(folder)
        ? Files.createDirectories(
            folder,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")))
        : Files.createDirectories(folder);
  }

  /** Replaces a file whole or not at all, and returns once that would outlast a crash. */
  static void write(Path file, Contents contents) throws IOException {
    write(file, contents, () -> {});
  }

  /** Takes a step once the new bytes are on disk, and replaces the file only if that succeeds. */
  static void write(Path file, Contents contents, Step first) throws IOException {
    Path folder = createFolders(file.resolveSibling(""));
    // A temporary file is its owner's alone, and the dot hides it from whoever watches the folder.
    Path draft = Files.createTempFile(folder, ".", ".draft");
    try {
      try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        contents.writeTo(bytes);
        bytes.writeTo(out);
        out.getFD().sync();
      }
      first.take();
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      flush(folder);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  static void delete(Path file) throws IOException {
    if (Files.deleteIfExists(file)) {
      flush(file.resolveSibling(""));
    }
  }

  /** Writes a text below a line with the format's version. */
  static void writeText(Path file, String text) throws IOException {
    write(file, out -> out.write((VERSION_LINE + text).getBytes(UTF_8)));
  }

  static String readText(Path file) throws IOException {
    String text = Files.readString(file);
    if (!text.startsWith(VERSION_LINE)) {
      throw new IOException("it is damaged, or of a newer version of Belfry");
    }
    return text.substring(VERSION_LINE.length());
  }

  /** The files that match, by name. A folder that is missing has none. */
  static List<Path> list(Path folder, String glob) throws IOException {
    List<Path> found = new ArrayList<>();
    if (Files.isDirectory(folder)) {
      try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, glob)) {
        files.forEach(found::add);
      }
    }
    Collections.sort(found);
    return found;
  }

  /** Windows cannot open a folder, and makes a rename last by itself. */
  private static void flush(Path folder) throws IOException {
    if (hasModes(folder)) {
      try (AsynchronousFileChannel channel = AsynchronousFileChannel.open(folder)) {
        channel.force(true);
      }
    }
  }

  private static boolean hasModes(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }
}
