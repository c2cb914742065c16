package dev.belfry.integration;

import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The distribution's jars, unpacked into a folder with spaces, in each host but Karaf. */
class HostsTest {
  private static final Path TARGET = Launch.CHECKOUT.resolve("integration/tests/target");
  private static final String MAIN = "dev.belfry.hostcheck.HostCheck";
  private static final String PASSED =
      "heard [placed], summed 2001000, on [memory, direct, memory, handoff]";

  private static final String UPDATED = "audited 100000 in order across 50 updates";

  /** Karaf's check uses it too. */
  private static final Path APPLICATION = TARGET.resolve("audit-trail.jar");

  @TempDir
  static Path shared;

  private static Path home;

  @TempDir
  Path folder;

  @BeforeAll
  static void unpack() throws Exception {
    home = Files.createDirectory(shared.resolve("my programs"));
    Path archive = Launch.CHECKOUT.resolve("platform-launcher/target/belfry-%s.tar.gz"
        .formatted(System.getProperty("belfry.version")));
    run(home, "tar", "xzf", archive.toString(), "--strip-components=1");
    AuditBundle.working(shared).write(APPLICATION, "1.0.0");
    String classes = TARGET.resolve("test-classes").toString();
    assertThat(ToolProvider.findFirst("jar")
            .orElseThrow()
            .run(
                System.out,
                System.err,
                "cfm",
                home.resolve("osgi/host-check.jar").toString(),
                classes + "/host-check.mf",
                "-C",
                classes,
                "dev/belfry/hostcheck"))
        .isZero();
  }

  @Test
  void classPath() throws Exception {
    assertThat(java("-cp", plainJars(), MAIN)).isEqualToIgnoringNewLines(PASSED);
  }

  @Test
  void modulePath() throws Exception {
    assertThat(java(
            "-p",
            plainJars(),
            "--add-modules=dev.belfry.api",
            "-m",
            "dev.belfry.hostcheck/" + MAIN))
        .isEqualToIgnoringNewLines(PASSED);
  }

  @Test
  void stockFelixLauncher() throws Exception {
    assertThat(java(
            "-Dfelix.auto.deploy.action=install,start",
            "-jar",
            TARGET.resolve("hosts/org.apache.felix.main.jar").toString(),
            "-b",
            home.resolve("osgi").toString()))
        .contains(PASSED, UPDATED)
        .doesNotContain("Exception", "SEVERE", "WARNING: the", "is not available");
  }

  @Test
  void commandsRunInStockFelix() throws Exception {
    Process felix = startStockFelix(jars("osgi-shell"));
    try (Writer keys = felix.outputWriter()) {
      // Gogo's prompt may open before the engine.
      for (int tries = 0;
          tries < 200 && !Files.readString(folder.resolve("screen")).contains("IN FELIX");
          tries++) {
        keys.append("belfry:sql \"SELECT upper('commands in felix')\"\n").flush();
        Thread.sleep(300);
      }
      assertThat(folder.resolve("screen")).content().contains("COMMANDS IN FELIX");
    } finally {
      felix.destroyForcibly().waitFor();
    }
  }

  /** Karaf's check uses the bundle too. */
  @Test
  void bundleTakesADataSourceInStockFelix() throws Exception {
    List<Path> more = new ArrayList<>(jars("osgi-jdbc"));
    more.add(ExampleBundle.guestBook(folder, TARGET.resolve("guest-book.jar")));
    Process felix = startStockFelix(more);
    Path screen = folder.resolve("screen");
    try {
      for (int tries = 0; tries < 1200 && !Files.readString(screen).contains("visit 1"); tries++) {
        Thread.sleep(50);
      }
      assertThat(screen)
          .content()
          .contains("the guest book has visit 1")
          .doesNotContain("Exception");
    } finally {
      felix.destroyForcibly().waitFor();
    }
  }

  @Test
  void equinox() throws Exception {
    assertThat(java(
            "-Dosgi.bundles="
                + jars("osgi").stream().map(jar -> "file:" + jar + "@start").collect(joining(",")),
            "-Declipse.ignoreApp=true",
            "-Dosgi.noShutdown=true",
            "-jar",
            TARGET.resolve("hosts/org.eclipse.osgi.jar").toString(),
            "-configuration",
            folder.resolve("equinox").toString()))
        .contains(PASSED, UPDATED)
        .doesNotContain("Exception", "SEVERE");
  }

  @Test
  void scriptRunsThroughALinkWithEverySampleSettingOn() throws Exception {
    Path link = Files.createSymbolicLink(folder.resolve("belfry"), home.resolve("bin/belfry"));
    Path data = Files.createDirectory(folder.resolve("my data"));
    Files.writeString(
        data.resolve("belfry.properties"),
        Files.readString(home.resolve("belfry.properties")).replace("#belfry.", "belfry."));
    Files.writeString(folder.resolve("orders.csv"), "id\n20\n22\n");
    assertThat(run(
            folder,
            link.toString(),
            "--data",
            "my data",
            "--format",
            "csv",
            "-c",
            "table:import orders orders.csv; notify:listen news; notify:send news hello;"
                + "plugin:use queue memory; notify:poll; index:scan orders --sum id"))
        .contains("hello", "42");
    Files.delete(link);
  }

  @Test
  void printedClassPathRunsTheRelay() throws Exception {
    Files.writeString(folder.resolve("Relayed.java"), """
        import dev.belfry.api.*;
        import dev.belfry.relay.Relay;
        import java.net.*;
        import java.nio.file.Path;

        class Relayed {
          public static void main(String[] arguments) throws Exception {
            try (ServerSocket nats = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"));
                Belfry belfry = Belfry.open(Path.of("data"));
                Relay relay = Relay.start(belfry, Settings.defaults()
                    .with("belfry.relay", "nats://127.0.0.1:" + nats.getLocalPort()))) {
              nats.setSoTimeout(30_000);
              nats.accept().close();
              System.out.println("the relay called");
            }
          }
        }
        """);
    String jars =
        run(folder, home.resolve("bin/belfry").toString(), "classpath").strip();
    assertThat(java("-cp", jars, "Relayed.java")).contains("the relay called");
  }

  /** With the engine and some more bundles. It prints to the file "screen". */
  private Process startStockFelix(List<Path> more) throws IOException {
    Path bundles = Files.createDirectory(folder.resolve("bundle"));
    for (Path jar : Stream.concat(jars("osgi").stream(), more.stream()).toList()) {
      Files.copy(jar, bundles.resolve(jar.getFileName()));
    }
    Files.delete(bundles.resolve("host-check.jar"));
    return new ProcessBuilder(
            System.getProperty("java.home") + "/bin/java",
            "-XX:TieredStopAtLevel=1",
            "-Dfelix.auto.deploy.action=install,start",
            "-jar",
            TARGET.resolve("hosts/org.apache.felix.main.jar").toString())
        .directory(folder.toFile())
        .redirectErrorStream(true)
        .redirectOutput(folder.resolve("screen").toFile())
        .start();
  }

  private static List<Path> jars(String part) throws IOException {
    try (Stream<Path> files = Files.list(home.resolve(part))) {
      return files.sorted().toList();
    }
  }

  /** Without a single OSGi class. */
  private static String plainJars() throws IOException {
    return jars("osgi").stream()
        .filter(jar -> !jar.getFileName().toString().startsWith("org."))
        .map(Path::toString)
        .collect(joining(File.pathSeparator));
  }

  private String java(String... arguments) throws Exception {
    List<String> command = new ArrayList<>(List.of(
        System.getProperty("java.home") + "/bin/java",
        "-XX:TieredStopAtLevel=1",
        "-XX:+UseSerialGC",
        "-Dcheck.application=" + APPLICATION,
        "-Dbelfry.data=" + folder.resolve("data")));
    command.addAll(List.of(arguments));
    return run(folder, command.toArray(String[]::new));
  }

  private static String run(Path directory, String... command) throws Exception {
    Path output = Files.createTempFile(shared, "output", ".txt");
    ProcessBuilder builder = new ProcessBuilder(command)
        .directory(directory.toFile())
        .redirectErrorStream(true)
        .redirectOutput(output.toFile());
    builder.environment().remove("JAVA_TOOL_OPTIONS");
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("JAVA_OPTS", QuickStart.OPTIONS);
    builder.environment().put("BELFRY_BUILD", "never");
    Process process = builder.start();
    try {
      assertThat(process.waitFor(90, SECONDS)).as(Files.readString(output)).isTrue();
      assertThat(process.exitValue()).as(Files.readString(output)).isZero();
      return Files.readString(output);
    } finally {
      process.destroyForcibly();
    }
  }
}
