package dev.belfry.integration;

import static org.assertj.core.api.Assertions.assertThat;

import aQute.bnd.osgi.Builder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.spi.ToolProvider;

/** Builds the example application as a bundle, perhaps with a changed source. */
final class AuditBundle {
  static final String NAME = "com.example.audit";

  private static final Path SOURCE = Launch.CHECKOUT.resolve(
      "integration/examples/audit-trail/src/main/java/com/example/audit/AuditTrail.java");

  private final Path classes;

  private AuditBundle(Path folder, UnaryOperator<String> edit) throws IOException {
    classes = Files.createTempDirectory(folder, "classes");
    Path source = Files.writeString(
        Files.createTempDirectory(folder, "source").resolve("AuditTrail.java"),
        edit.apply(Files.readString(SOURCE)));
    String[] arguments = {
      "-proc:none", "-cp", System.getProperty("java.class.path"), "-d", "" + classes, "" + source
    };
    assertThat(ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }

  static AuditBundle working(Path folder) throws IOException {
    return new AuditBundle(folder, text -> text);
  }

  /** One whose activation throws a {@code NumberFormatException} that names "broken". */
  static AuditBundle broken(Path folder) throws IOException {
    return new AuditBundle(
        folder, text -> text.replace("    file = ", "Long.parseLong(\"broken\"); file = "));
  }

  /** Adds {@code AuditTrail$Failing}, a {@code BundleActivator} that marks a file and throws. */
  static AuditBundle withFailingActivator(Path folder) throws IOException {
    return new AuditBundle(folder, text -> text.substring(0, text.lastIndexOf('}')) + """
        public static class Failing implements org.osgi.framework.BundleActivator {
          public void start(org.osgi.framework.BundleContext context) throws Exception {
            try (var attempts = new java.io.FileOutputStream("attempts", true)) {
              attempts.write('x');
            }
            throw new Exception("broken");
          }
          public void stop(org.osgi.framework.BundleContext context) {}
        }}
        """);
  }

  Path write(Path jar, String version) throws Exception {
    return write(jar, version, Map.of());
  }

  Path write(Path jar, String version, Map<String, String> headers) throws Exception {
    try (Builder bnd = new Builder()) {
      bnd.addClasspath(classes.toFile());
      bnd.addClasspath(Launch.BUNDLES.resolve("belfry-api.jar").toFile());
      bnd.setProperty("Bundle-SymbolicName", NAME);
      bnd.setProperty("Bundle-Version", version);
      bnd.setProperty("Private-Package", NAME);
      headers.forEach(bnd::setProperty);
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      bnd.build().write(bytes);
      assertThat(bnd.getErrors()).isEmpty();
      Files.createDirectories(jar.getParent());
      return Files.write(jar, bytes.toByteArray());
    }
  }
}
