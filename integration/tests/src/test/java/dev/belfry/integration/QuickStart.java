package dev.belfry.integration;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Options for the dozens of short-lived JVMs that the tests start through the script. */
final class QuickStart {
  /** None lives long enough to repay the optimizing compiler or a concurrent collector. */
  static final String OPTIONS = "-Xmx256m -XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

  private static String sharingOptions;

  private QuickStart() {}

  /**
   * The options, with an archive of the classes that a start loads. The script makes one only when
   * it may also build, which it must not do inside a build.
   */
  static synchronized String withSharedClasses() throws IOException {
    if (sharingOptions == null) {
      sharingOptions = OPTIONS + " -XX:SharedArchiveFile=" + archiveClasses();
    }
    return sharingOptions;
  }

  private static Path archiveClasses() throws IOException {
    Path folder = Files.createTempDirectory("belfry-classes");
    Path archive = folder.resolve("classes.jsa");
    String options = OPTIONS + " -XX:ArchiveClassesAtExit=" + archive;
    try (Launch launch = new Launch(options, folder, "-c", "table:create t id:int4; plugin:list")) {
      // How it ends is for the tests to judge, and a JVM starts without the archive too.
      launch.process.onExit().join();
    }
    Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(folder.toFile())));
    return archive;
  }

  private static void delete(File file) {
    File[] children = file.listFiles();
    if (children != null) {
      Arrays.stream(children).forEach(QuickStart::delete);
    }
    file.delete();
  }
}
