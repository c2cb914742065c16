package dev.belfry.integration;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What each built jar shows and reaches, as a module, as a bundle and in its bytecode. */
class BoundariesTest {
  private static final String API = "dev.belfry.api";
  private static final String SPI = "dev.belfry.spi";

  private static final String SQL_SPI = "dev.belfry.sql.spi";

  static List<Path> jars() throws IOException {
    try (Stream<Path> files = Files.list(Launch.BUNDLES)) {
      return files
          .filter(file -> file.getFileName().toString().startsWith("belfry-"))
          .sorted()
          .toList();
    }
  }

  static List<Path> plugins() throws IOException {
    return jars().stream()
        .filter(jar -> module(jar).provides().stream()
            .anyMatch(provides -> provides.service().startsWith(SPI)))
        .toList();
  }

  @Test
  void everyPluginIsChecked() throws IOException {
    assertThat(plugins()).hasSizeGreaterThanOrEqualTo(9);
  }

  @ParameterizedTest
  @MethodSource("jars")
  void moduleAndBundleAgree(Path jar) throws IOException {
    assertThat(header(jar, "Bundle-SymbolicName")).containsExactly(module(jar).name());
    assertThat(header(jar, "Export-Package"))
        .containsExactlyInAnyOrderElementsOf(
            module(jar).exports().stream().map(ModuleDescriptor.Exports::source).toList());
  }

  /** A module of the core reaches only these, and so none that lies beside or above it. */
  @ParameterizedTest
  @CsvSource(delimiter = '|', textBlock = """
      spi     | api
      slots   | api spi
      scan    | api spi
      notify  | api spi slots
      storage | api spi slots
      engine  | api spi slots scan notify storage
      """)
  void coreFollowsTheLayout(String module, String allowed) throws IOException {
    assertThat(reached(Launch.BUNDLES.resolve("belfry-" + module + ".jar")))
        .extracting(name -> name.split("\\.", -1)[2])
        .containsOnly(allowed.split(" ", -1));
  }

  @Test
  void builtInSqlExtensionsReachOnlyWhatAnyBundleCan() throws IOException {
    List<Path> extensions = jars().stream()
        // These work on the stages, and are checked as stages below.
        .filter(jar -> !jar.endsWith("belfry-sql-pgcatalog.jar"))
        .filter(jar -> !jar.endsWith("belfry-sql-live.jar"))
        .filter(jar -> module(jar).provides().stream()
            .anyMatch(provides -> provides.service().startsWith(SQL_SPI)))
        .toList();
    assertThat(extensions).hasSizeGreaterThanOrEqualTo(7).allSatisfy(jar -> {
      assertThat(module(jar).exports()).isEmpty();
      assertThat(reached(jar)).allMatch(name -> name.equals(API) || name.startsWith(SQL_SPI));
    });
  }

  @ParameterizedTest
  @CsvSource({
    "spi, api",
    "syntax, api|sql.spi",
    "catalog, api|slots|sql.(spi|syntax)",
    "pgcatalog, api|sql.(spi|syntax|catalog)",
    "planner, api|sql.(spi|syntax|catalog)",
    "executor, api|sql.(spi|syntax|catalog|planner)",
    "live, api|sql.(spi|syntax|catalog|planner|executor)"
  })
  void sqlStageReachesOnlyThoseBeforeIt(String stage, String allowed) throws IOException {
    assertThat(reached(Launch.BUNDLES.resolve("belfry-sql-" + stage + ".jar")))
        .allMatch(name -> name.matches("dev.belfry.(" + allowed + ")(\\..*)?"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"slots", "scan", "notify", "storage", "engine"})
  void coreExportsOnlyToItsFriends(String module) {
    assertThat(module(Launch.BUNDLES.resolve("belfry-" + module + ".jar")).exports())
        .allMatch(ModuleDescriptor.Exports::isQualified);
  }

  @ParameterizedTest
  @MethodSource("plugins")
  void pluginReachesOnlySpiAndApi(Path jar) throws IOException {
    assertThat(module(jar).exports()).isEmpty();
    assertThat(reached(jar))
        .contains(SPI)
        .allMatch(name -> name.equals(API) || name.startsWith(SPI));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "belfry-relay-nats.jar",
        "belfry-shell.jar",
        "belfry-protocol.jar",
        "belfry-pgwire.jar",
        "belfry-jdbc.jar",
        "belfry-console.jar"
      })
  void frontEndReachesOnlyApiAndSql(String jar) throws IOException {
    assertThat(reached(Launch.BUNDLES.resolve(jar)))
        .contains(API)
        .allMatch(name -> name.matches("dev.belfry.(api|sql.*|protocol.*)"));
  }

  /** Belfry's modules and packages that the jar requires, imports or refers to, besides its own. */
  private static List<String> reached(Path jar) throws IOException {
    StringWriter listing = new StringWriter();
    try (JarFile classes = new JarFile(jar.toFile())) {
      // Given the jar itself, jdeps would insist on resolving its module.
      Path copy = Files.createTempDirectory("classes");
      List<Path> files = new ArrayList<>();
      for (var entry :
          classes.stream().filter(e -> e.getName().matches("dev/.*\\.class")).toList()) {
        files.add(Files.write(
            copy.resolve(files.size() + ".class"), classes.getInputStream(entry).readAllBytes()));
      }
      PrintWriter out = new PrintWriter(listing);
      assertThat(ToolProvider.findFirst("jdeps")
              .orElseThrow()
              .run(out, out, "-verbose:package", copy.toString()))
          .isZero();
      for (Path file : files) {
        Files.delete(file);
      }
      Files.delete(copy);
    }
    List<String> referred = Pattern.compile("-> +(dev\\.belfry\\S*)")
        .matcher(listing.toString())
        .results()
        .map(found -> found.group(1))
        .toList();
    assertThat(referred).isNotEmpty();
    ModuleDescriptor module = module(jar);
    return Stream.of(
            module.requires().stream().map(ModuleDescriptor.Requires::name).toList(),
            header(jar, "Import-Package"),
            referred)
        .flatMap(List::stream)
        .filter(name -> name.startsWith("dev.belfry") && !module.packages().contains(name))
        .toList();
  }

  private static ModuleDescriptor module(Path jar) {
    ModuleDescriptor module = ModuleFinder.of(jar).findAll().iterator().next().descriptor();
    assertThat(module.isAutomatic()).as("%s lacks a module-info", jar).isFalse();
    return module;
  }

  /** The names in a manifest header, without their attributes. */
  private static List<String> header(Path jar, String name) throws IOException {
    try (JarFile file = new JarFile(jar.toFile())) {
      String value = file.getManifest().getMainAttributes().getValue(name);
      return value == null
          ? List.of()
          : Arrays.stream(value.replaceAll("\"[^\"]*\"", "").split(",", -1))
              .map(clause -> clause.split(";", -1)[0])
              .toList();
    }
  }
}
