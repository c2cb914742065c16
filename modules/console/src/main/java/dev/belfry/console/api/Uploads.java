package dev.belfry.console.api;

import dev.belfry.api.Report;
import dev.belfry.console.http.Refusal;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.function.Function;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps uploaded bundles in the deploy folder, so that they are vetted and survive a restart. */
final class Uploads {
  private static final Logger LOG = LoggerFactory.getLogger(Uploads.class);

  private final Function<Path, String> stateOfJar;

  Uploads(Function<Path, String> stateOfJar) {
    this.stateOfJar = stateOfJar;
  }

  Report list(Call call) throws IOException {
    Report.Builder report = Report.builder("file", "bytes", "state");
    Path folder = folder(call);
    try (Stream<Path> files = Files.isDirectory(folder) ? Files.list(folder) : Stream.empty()) {
      files
          .filter(file -> String.valueOf(file.getFileName()).matches("(?s)[^.].*\\.jar"))
          .sorted()
          .forEach(jar -> report.row(
              String.valueOf(jar.getFileName()), jar.toFile().length(), stateOfJar.apply(jar)));
    }
    return report.build();
  }

  Object add(Call call) throws IOException {
    Path jar = jar(call);
    // The deployer overlooks names that begin with a dot.
    Path draft = Files.createTempFile(createPrivately(folder(call)), ".upload", ".part");
    try {
      try (OutputStream out =
          Files.newOutputStream(draft, StandardOpenOption.WRITE, StandardOpenOption.DSYNC)) {
        out.write(call.request().getInputStream().readAllBytes());
      }
      checkIsBundle(draft);
      Files.move(draft, jar, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(draft);
    }
    LOG.info("{} uploaded {}", call.login().user(), jar.getFileName());
    return Map.of();
  }

  Object remove(Call call) throws IOException {
    Path jar = jar(call);
    if (!Files.deleteIfExists(jar)) {
      throw new Refusal(404, "The deploy folder has no " + jar.getFileName() + ".");
    }
    LOG.info("{} removed {}", call.login().user(), jar.getFileName());
    return Map.of();
  }

  private static void checkIsBundle(Path file) {
    Manifest manifest;
    try (JarFile jar = new JarFile(file.toFile())) {
      manifest = jar.getManifest();
    } catch (IOException e) {
      throw new Refusal(400, "The file is not a whole jar. Nothing was installed.");
    }
    if (manifest == null || manifest.getMainAttributes().getValue("Bundle-SymbolicName") == null) {
      throw new Refusal(
          400, "The jar is not an OSGi bundle: its manifest has no Bundle-SymbolicName.");
    }
  }

  private static Path jar(Call call) {
    String name = call.text("file");
    if (!name.matches("\\w[\\w .+()-]{0,200}\\.jar")) {
      throw new Refusal(
          400, "A jar's name ends in .jar, and has only ASCII letters, digits, spaces and _.+()-");
    }
    return folder(call).resolve(name);
  }

  private static Path folder(Call call) {
    return call.management().status().rows().stream()
        .filter(row -> "directory".equals(row.get(0)))
        .map(row -> Path.of(String.valueOf(row.get(1)), "deploy"))
        .findAny()
        .orElseThrow();
  }

  /** Whoever may write to the deploy folder can run code as the server. */
  private static Path createPrivately(Path folder) throws IOException {
    return folder.getFileSystem().supportedFileAttributeViews().contains("posix")
        ? Files.createDirectories(
            folder,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")))
        : Files.createDirectories(folder);
  }
}
