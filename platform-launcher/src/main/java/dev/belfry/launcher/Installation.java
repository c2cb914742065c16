package dev.belfry.launcher;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;

/** Finds the jars that lie around the launcher's own, in an unpacked archive or a checkout. */
final class Installation {
  /**
   * The engine, every plugin, SQL, the gateway, the JDBC driver, the relay and their libraries. The
   * shell and the console need OSGi.
   */
  private static final Pattern EMBEDDABLE = Pattern.compile(
      "(belfry(-(api|spi|slots|notify|scan|storage|engine|nbtree|sql|protocol|pgwire|jdbc|(index|log|queue|registry|relay|scan|sql)-.+))?"
          + "|guava|failureaccess|jackson-core|jnats|bcprov-.+|postgresql|saslprep|stringprep|netty-.+|slf4j-.+)\\.jar");

  private Installation() {}

  /** Where Felix reads one of the distribution's bundles in place. */
  static String locationOf(String artifact) {
    return "reference:" + bundles().resolve(artifact + ".jar").toUri();
  }

  static boolean has(Bundle bundle) {
    return bundle.getLocation().startsWith("reference:" + bundles().toUri());
  }

  private static Path bundles() {
    return home().resolve("bundles");
  }

  /** What a program that embeds Belfry puts on its class path or module path. */
  static String classPath() {
    try (Stream<Path> bundles = Files.list(bundles());
        Stream<Path> libraries = Files.list(home().resolve("lib"))) {
      return Stream.concat(bundles, libraries)
          .filter(jar -> EMBEDDABLE.matcher(String.valueOf(jar.getFileName())).matches())
          .map(Path::toString)
          .sorted()
          .collect(joining(File.pathSeparator));
    } catch (IOException e) {
      throw new LaunchFailure("cannot list the jars in " + home(), e);
    }
  }

  private static Path home() {
    return launcherJar().resolve("../..").normalize();
  }

  static Path launcherJar() {
    try {
      return Path.of(
          Installation.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new LaunchFailure("cannot find the launcher's jar", e);
    }
  }
}
