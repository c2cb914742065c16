package dev.belfry.integration;

import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static org.assertj.core.api.Assertions.assertThat;

import aQute.bnd.osgi.Builder;
import dev.belfry.api.Belfry;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.Bundle;
import org.osgi.framework.wiring.BundleWiring;

/** The example bundle that adds a SQL function, in Felix, replaced while it is being called. */
class SqlExtensionTest {
  private static final Path SOURCE = Launch.CHECKOUT.resolve(
      "integration/examples/sql-function/src/main/java/com/example/slug/Slugs.java");

  private static final int UPDATES = 200;

  /** The launcher looks into its folder only a few times a second. */
  private static final int DEPLOYS =
      Integer.getInteger("belfry.deploys", Boolean.getBoolean("belfry.test.full") ? 40 : 4);

  /** Each version has one of two answers, and a statement must give the same one throughout. */
  private static final String CALLS =
      "SELECT DISTINCT slug('Ring ' || g / 100) FROM generate_series(1, 50) g";

  private static final List<String> ANSWERS = List.of("ring-0", "ring_0");

  @TempDir
  Path folder;

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private volatile boolean done;

  @AfterEach
  void stop() {
    done = true;
    threads.shutdown();
  }

  @Test
  @Timeout(value = 5, unit = TimeUnit.MINUTES)
  void deployedFunctionIsCallableAndOutlivesGoodAndBadUpdates() throws Exception {
    assertThat(Files.readAllLines(SOURCE)).hasSizeLessThan(40);
    List<Path> classes = bothVersions();
    try (Launch server = Launch.serve(folder, "belfry-data")) {
      String port =
          server.errors().replaceFirst("(?s).*PostgreSQL clients on \\S+ port (\\d+).*", "$1");
      String password =
          Files.readString(folder.resolve("belfry-data/belfry.password")).strip();
      try (Connection client = connect(port, password);
          Connection busy = connect(port, password);
          Connection idle = connect(port, password)) {
        deploy(bundle(classes.get(0), 0));
        while (!column(client.prepareStatement("SHOW EXTENSIONS"))
            .contains("com.example.slug.Slugs")) {
          Thread.sleep(20);
        }
        assertThat(column(idle.prepareStatement(CALLS))).containsExactly(ANSWERS.get(0));
        PreparedStatement calls = busy.prepareStatement(CALLS);
        Future<Integer> load = keepCalling(() -> column(calls));
        for (int version = 1; version <= DEPLOYS; version++) {
          deploy(bundle(classes.get(version % 2), version));
          while (!column(client.prepareStatement(CALLS)).contains(ANSWERS.get(version % 2))) {
            Thread.sleep(20);
          }
        }
        deploy(bundle(compile(text -> text.replace("String slug(", "String lower(")), DEPLOYS + 1));
        server.awaitError("com.example.slug.Slugs is refused");
        assertThat(server.errors()).contains("Slugs.lower: function lower(text) exists already");
        assertThat(column(client.prepareStatement(CALLS)))
            .containsExactly(ANSWERS.get(DEPLOYS % 2));
        done = true;
        assertThat(load.get()).isPositive();
        while (liveInstances(server, "com.example.slug.Slugs")
            > 2) { // the last good one and the bad
          Thread.sleep(100);
        }
      }
    }
  }

  /**
   * Odd versions are started beside the old one, and even ones are updates, which stop it first.
   */
  @Test
  void noCallFailsInManyUpdatesAndOldClassLoadersAreCollected() throws Exception {
    List<Path> classes = bothVersions();
    List<WeakReference<ClassLoader>> old = new ArrayList<>();
    try (Container container = new Container(folder)) {
      Callable<List<String>> client = startSql(container);
      Bundle serving = start(container, bundle(classes.get(0), 0), 0);
      List<Future<Integer>> load =
          List.of(keepCalling(session(container)), keepCalling(session(container)));
      for (int version = 1; version <= UPDATES; version++) {
        old.add(new WeakReference<>(serving.adapt(BundleWiring.class).getClassLoader()));
        byte[] next = bundle(classes.get(version % 2), version);
        Bundle replaced = serving;
        if (version % 2 == 0) {
          serving.update(new ByteArrayInputStream(next));
        } else {
          serving = start(container, next, version);
          replaced.uninstall();
        }
        assertThat(client.call()).containsExactly(ANSWERS.get(version % 2));
      }
      done = true;
      for (Future<Integer> calls : load) {
        assertThat(calls.get()).isPositive();
      }
      awaitOrFail("the old class loaders are collected", () -> {
        System.gc();
        return old.stream().allMatch(loader -> loader.refersTo(null));
      });
    }
  }

  private Future<Integer> keepCalling(Callable<List<String>> call) {
    return threads.submit(() -> {
      int count = 0;
      for (; !done; count++) {
        assertThat(call.call()).singleElement().isIn(ANSWERS);
      }
      return count;
    });
  }

  // In the launcher

  private void deploy(byte[] bundle) throws Exception {
    Files.move(
        Files.write(folder.resolve("next.jar"), bundle),
        folder.resolve("belfry-data/deploy/slug.jar"),
        StandardCopyOption.ATOMIC_MOVE);
  }

  private static Connection connect(String port, String password) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:" + port + "/belfry?prepareThreshold=1", "belfry", password);
  }

  private static List<String> column(PreparedStatement query) throws SQLException {
    List<String> values = new ArrayList<>();
    try (ResultSet rows = query.executeQuery()) {
      while (rows.next()) {
        values.add(rows.getString(1));
      }
    }
    return values;
  }

  /** A histogram follows a full collection, and has a line for each loader's class of a name. */
  private static long liveInstances(Launch server, String className) throws Exception {
    Process histogram = new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
            Long.toString(server.process.pid()),
            "GC.class_histogram")
        .start();
    long count = histogram
        .inputReader()
        .lines()
        .filter(line -> line.endsWith(" " + className))
        .count();
    assertThat(count).isPositive();
    return count;
  }

  // In a container

  private static Callable<List<String>> startSql(Container container) throws Exception {
    List<Bundle> installed = new ArrayList<>();
    try (Stream<Path> jars = Files.list(Launch.BUNDLES)) {
      for (Path jar : jars.filter(one -> one.getFileName().toString().startsWith("belfry-sql"))
          .toList()) {
        installed.add(container.context().installBundle(jar.toUri().toString()));
      }
    }
    for (Bundle bundle : installed) {
      bundle.start();
    }
    return session(container);
  }

  private static Callable<List<String>> session(Container container) throws Exception {
    Class<?> type = Stream.of(container.context().getBundles())
        .filter(bundle -> "dev.belfry.sql".equals(bundle.getSymbolicName()))
        .findAny()
        .orElseThrow()
        .loadClass("dev.belfry.sql.api.Sql");
    Object sql = type.getMethod("open", Belfry.class, String.class)
        .invoke(null, container.belfry(), "belfry");
    Method query = type.getMethod("query", String.class, Object[].class);
    return () -> ((List<?>) query.invoke(sql, CALLS, new Object[0]))
        .stream().map(row -> (String) ((List<?>) row).get(0)).toList();
  }

  private static Bundle start(Container container, byte[] jar, int version) throws Exception {
    Bundle bundle =
        container.context().installBundle("slug-" + version, new ByteArrayInputStream(jar));
    bundle.start();
    return bundle;
  }

  // Building the example

  private List<Path> bothVersions() throws Exception {
    return List.of(compile(text -> text), compile(text -> text.replace("'-'", "'_'")));
  }

  private Path compile(UnaryOperator<String> edit) throws Exception {
    Path classes = Files.createTempDirectory(folder, "classes");
    Path source = Files.writeString(
        Files.createTempDirectory(folder, "source").resolve("Slugs.java"),
        edit.apply(Files.readString(SOURCE)));
    String classPath = Launch.BUNDLES.resolve("belfry-sql-spi.jar")
        + File.pathSeparator
        + System.getProperty("java.class.path");
    assertThat(ToolProvider.findFirst("javac")
            .orElseThrow()
            .run(
                System.out,
                System.err,
                "-proc:none",
                "-cp",
                classPath,
                "-d",
                classes.toString(),
                source.toString()))
        .isZero();
    return classes;
  }

  private static byte[] bundle(Path classes, int version) throws Exception {
    try (Builder bnd = new Builder()) {
      bnd.addClasspath(classes.toFile());
      bnd.addClasspath(Launch.BUNDLES.resolve("belfry-sql-spi.jar").toFile());
      bnd.setProperty("Bundle-SymbolicName", "slug");
      bnd.setProperty("Bundle-Version", "1." + version);
      bnd.setProperty("Private-Package", "com.example.slug");
      ByteArrayOutputStream jar = new ByteArrayOutputStream();
      bnd.build().write(jar);
      assertThat(bnd.getErrors()).isEmpty();
      return jar.toByteArray();
    }
  }
}
