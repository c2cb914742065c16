package dev.belfry.launcher;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.Enumeration;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.osgi.framework.Bundle;

/** Reads and writes the jars of bundles. */
final class Jars {
  private Jars() {}

  /** Copies a jar to where nobody writes, and fails unless every entry of the copy is intact. */
  static void copyWhole(Path jar, Path copy) throws IOException {
    Files.copy(jar, copy, StandardCopyOption.REPLACE_EXISTING);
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

  /** A header of the manifest without its directives; empty if there is none. */
  static String header(Path jar, String name) throws IOException {
    try (JarFile file = new JarFile(jar.toFile())) {
      Manifest manifest = file.getManifest();
      Attributes headers = manifest == null ? new Attributes() : manifest.getMainAttributes();
      return requireNonNullElse(headers.getValue(name), "")
          .replaceFirst(";.*", "")
          .strip();
    }
  }

  /** Writes what a bundle runs as a jar, since the one that it came from may be gone or changed. */
  static void export(Bundle bundle, OutputStream out) throws IOException {
    try (JarOutputStream jar = new JarOutputStream(out)) {
      exportEntry(bundle, JarFile.MANIFEST_NAME, jar);
      exportFolder(bundle, "/", jar);
    }
  }

  /** A symbolic name as part of a file's name. */
  static String fileName(String symbolicName) {
    return symbolicName.replaceAll("[^\\w.-]|^\\.", "_");
  }

  private static void exportFolder(Bundle bundle, String folder, JarOutputStream jar)
      throws IOException {
    Enumeration<String> paths = bundle.getEntryPaths(folder);
    while (paths != null && paths.hasMoreElements()) {
      String path = paths.nextElement();
      if (path.endsWith("/")) {
        jar.putNextEntry(new JarEntry(path));
        exportFolder(bundle, path, jar);
      } else if (!path.equals(JarFile.MANIFEST_NAME)) {
        exportEntry(bundle, path, jar);
      }
    }
  }

  private static void exportEntry(Bundle bundle, String path, JarOutputStream jar)
      throws IOException {
    URL entry = bundle.getEntry(path);
    if (entry != null) {
      jar.putNextEntry(new JarEntry(path));
      try (InputStream bytes = entry.openStream()) {
        bytes.transferTo(jar);
      }
    }
  }
}
