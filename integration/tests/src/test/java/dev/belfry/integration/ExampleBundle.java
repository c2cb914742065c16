package dev.belfry.integration;

import static org.assertj.core.api.Assertions.assertThat;

import aQute.bnd.osgi.Builder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;

/** Builds an example as its own Maven project would. */
final class ExampleBundle {
  private ExampleBundle() {}

  static Path guestBook(Path folder, Path jar) throws Exception {
    Path source = Launch.CHECKOUT.resolve(
        "integration/examples/guest-book/src/main/java/com/example/guests/GuestBook.java");
    Path classes = Files.createTempDirectory(folder, "classes");
    String[] arguments = {
      "-proc:none", "-cp", System.getProperty("java.class.path"), "-d", "" + classes, "" + source
    };
    assertThat(ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, arguments))
        .isZero();
    try (Builder bnd = new Builder()) {
      bnd.addClasspath(classes.toFile());
      bnd.addClasspath(Launch.BUNDLES.resolve("org.osgi.service.jdbc.jar").toFile());
      bnd.setProperty("Bundle-SymbolicName", "guest-book");
      bnd.setProperty("Private-Package", "com.example.guests");
      bnd.build().write(jar.toFile());
      assertThat(bnd.getErrors()).isEmpty();
    }
    return jar;
  }
}
