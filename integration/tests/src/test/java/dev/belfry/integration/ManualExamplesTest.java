package dev.belfry.integration;

import static dev.belfry.integration.ManualTest.matches;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.belfry.api.Belfry;
import dev.belfry.integration.Page.Example;
import dev.belfry.sql.session.SqlSession;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the manual's {@code java}, {@code sql}, {@code sh} and {@code gogo} blocks against the built
 * jars. A block opts out with {@code norun} after its language. A comment {@code // prints TEXT} is
 * checked against the output.
 */
class ManualExamplesTest {
  private static final String PROGRAM = "import ";
  private static final String CONSTANTS = "static ";

  /** Up to a semicolon that is not between dollar quotes. */
  private static final String STATEMENT = "(?s)((?:\\$\\$.*?\\$\\$|[^;$]+|\\$)+)";

  @TempDir
  Path folder;

  /** Without the page whose commands are benchmarks. */
  static List<Page> pages() throws IOException {
    return Page.all().stream()
        .filter(page -> !page.toString().equals("performance.md"))
        .toList();
  }

  static List<Page> pagesWithCommands() throws IOException {
    return pages().stream()
        .filter(page -> !page.examples("sh").isEmpty() || !page.examples("gogo").isEmpty())
        .toList();
  }

  static List<Example> sqlExamples() throws IOException {
    return examples("sql");
  }

  /** One program runs them all, each on an engine of its own. Its template has what they assume. */
  @Test
  void javaFragmentsRun() throws Exception {
    StringBuilder constants = new StringBuilder();
    StringBuilder calls = new StringBuilder();
    for (Example example : examples("java")) {
      if (example.code().startsWith(CONSTANTS)) {
        constants.append(example.code());
      } else if (!example.code().startsWith(PROGRAM)) {
        calls.append("new Fragments(\"%s\") { void run() throws Exception {%n%s}}.check();%n"
            .formatted(example.name(), example.code()));
      }
    }
    try (var template = getClass().getResourceAsStream("/manual-fragments.txt")) {
      Files.writeString(
          folder.resolve("Fragments.java"),
          new String(template.readAllBytes(), UTF_8).formatted(constants, calls));
    }
    String output = sh("java -cp \"$(belfry classpath)\" Fragments.java");
    assertThat(output.lines()).isNotEmpty().containsSubsequence(promisedOutput(calls.toString()));
  }

  @ParameterizedTest
  @MethodSource("sqlExamples")
  void sqlRuns(Example example) {
    try (Belfry belfry = Belfry.open(folder);
        SqlSession sql = SqlSession.open(belfry, "belfry")) {
      sql.query("CREATE TABLE orders (id int8 PRIMARY KEY, region text, cents int8)");
      sql.query("CREATE CHANNEL order_changes FOR TABLE orders");
      sql.query("INSERT INTO orders SELECT n, 'eu', 100 * n FROM generate_series(1, 41) n");
      // One at a time, as psql sends them.
      for (String statement :
          matches(STATEMENT, example.code().replaceAll("--.*", "").strip())) {
        assertThatCode(() -> sql.query(statement)).as(statement).doesNotThrowAnyException();
      }
    }
  }

  /**
   * A page's commands run in order, in a folder with its whole programs and the files they name.
   */
  @ParameterizedTest
  @MethodSource("pagesWithCommands")
  void commandsRun(Page page) throws Exception {
    writeSampleFiles();
    List<String> promised = new ArrayList<>();
    for (Example example : page.examples("java")) {
      if (example.code().startsWith(PROGRAM)) {
        String name = matches("class (\\w+)", example.code()).get(0);
        Files.writeString(folder.resolve(name + ".java"), example.code());
        promised.addAll(promisedOutput(example.code()));
      }
    }
    StringBuilder script = new StringBuilder();
    page.examples("sh").forEach(example -> script.append(example.code()));
    if (!page.examples("gogo").isEmpty()) {
      Files.write(
          folder.resolve("page.gogo"),
          page.examples("gogo").stream().map(Example::code).toList());
      script.append("belfry run page.gogo\n");
    }
    try (Launch server = script.indexOf("belfry attach") < 0
        ? null
        : new Launch(folder, "--port", "0", "--set", "belfry.console=off", "serve")) {
      if (server != null) {
        server.await("Belfry is serving");
      }
      String output = sh(script.toString());
      assertThat(promised).allSatisfy(line -> assertThat(output.lines()).contains(line));
    }
  }

  private static List<Example> examples(String language) throws IOException {
    return pages().stream().flatMap(page -> page.examples(language).stream()).toList();
  }

  private static List<String> promisedOutput(String code) {
    return matches("// prints (.*)", code);
  }

  private void writeSampleFiles() throws IOException {
    Files.writeString(folder.resolve("orders.csv"), "id,region,cents\n1,eu,1250\n2,asia,900\n");
    try (OutputStream flights =
        new GZIPOutputStream(Files.newOutputStream(folder.resolve("flights.csv.gz")))) {
      flights.write("""
          id,departed,delay,distance,origin,destination
          1,2001-01-01 00:01:00,130,337,SFO,LAX
          2,2001-01-01 00:02:00,-4,187,JFK,BOS
          """.getBytes(UTF_8));
    }
  }

  /** Runs a script in which {@code belfry} and {@code ./belfry} are the checkout's. */
  private String sh(String script) throws Exception {
    Path link =
        Files.createSymbolicLink(folder.resolve("belfry"), Launch.CHECKOUT.resolve("belfry"));
    Path output = folder.resolve("output.txt");
    ProcessBuilder builder = new ProcessBuilder("sh", "-exc", script)
        .directory(folder.toFile())
        .redirectErrorStream(true)
        .redirectOutput(output.toFile());
    String javaHome = System.getProperty("java.home");
    Map<String, String> environment = builder.environment();
    environment.put("BELFRY_BUILD", "never");
    environment.put("JAVA_HOME", javaHome);
    environment.put("JAVA_TOOL_OPTIONS", QuickStart.OPTIONS);
    environment.put("JAVA_OPTS", QuickStart.withSharedClasses());
    environment.put(
        "PATH",
        String.join(
            File.pathSeparator, folder.toString(), javaHome + "/bin", System.getenv("PATH")));
    Process process = builder.start();
    try {
      process.getOutputStream().close();
      assertThat(process.waitFor(90, SECONDS))
          .as("%s", Files.readString(output))
          .isTrue();
      assertThat(process.exitValue()).as("%s", Files.readString(output)).isZero();
      return Files.readString(output);
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
      Files.delete(link);
    }
  }
}
