package dev.belfry.integration;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The built jars in real Felix, driven through the {@code belfry} script and Gogo. */
class LauncherTest {
  @TempDir
  Path folder;

  @Test
  void committedNotificationsArriveAcrossAQueueSwapAndRolledBackOnesDoNot() throws Exception {
    Files.writeString(folder.resolve("tour.gogo"), """
        table:create orders id:int8 --key id
        notify:listen orders
        session:open writer
        session:begin; table:insert orders id=1; notify:send orders committed; session:commit
        session:begin; table:insert orders id=2; notify:send orders discarded; session:rollback
        plugin:use queue memory
        notify:send orders afterwards
        session:use main
        each (notify:poll) { echo heard ($it get payload) }
        """);
    assertThat(Launch.run(folder, "run", "tour.gogo")
            .success()
            .lines()
            .filter(line -> line.startsWith("heard")))
        .containsExactly("heard committed", "heard afterwards");
    assertThat(Launch.run(folder, "--format", "csv", "-c", "index:scan orders; plugin:list")
            .success())
        .startsWith("id\n1\nslot")
        .containsPattern("queue,memory,.*in use");
  }

  @Test
  void demoRunsAndLeavesNothingBehind() throws Exception {
    assertThat(Launch.run(folder, "demo").success())
        .containsSubsequence(
            "Imported 200,000 rows",
            "primitive_scans",
            "Committed.",
            "Rolled back.",
            "now uses memory",
            "95 minutes late",
            "fog is lifting",
            "(2 notifications)",
            "(1 row)");
    assertThat(folder.resolve("belfry-data")).doesNotExist();
    assertThat(folder.resolve("tmp")).isEmptyDirectory();
  }

  @ParameterizedTest
  @CsvSource(delimiter = '~', textBlock = """
      --dta                      ~ there is no option --dta
      --port=http                ~ --port takes a port
      --set=belfry.cach_size=1MB ~ Did you mean belfry.cache_size?
      --set=belfry.cache_size=x  ~ invalid value "x" for belfry.cache_size
      --set=belfry.queue=nope    ~ no queue plugin "nope"
      """)
  void badOptionGetsOneLine(String option, String message) throws Exception {
    assertThat(Launch.run(folder, option, "-c", "plugin:list").failure()).contains(message);
  }

  @ParameterizedTest
  @CsvSource(delimiter = '~', textBlock = """
      table:lst                     ~ Did you mean table:list?
      index:scan nope | grep x | wc ~ no table or index "nope"
      felix:install nope.jar        ~ nope.jar
      table:import t bad.csv        ~ line 3 of bad.csv
      """)
  void badCommandGetsOneLineAndStopsTheRest(String command, String message) throws Exception {
    Files.writeString(folder.resolve("bad.csv"), "a,b\n1,2\n3\n");
    Launch.Ended ended = Launch.run(folder, "-c", command + "; echo reached");
    assertThat(ended.failure()).contains(message);
    assertThat(ended.out()).doesNotContain("reached");
  }

  @Test
  void foreignDirectoryIsRefusedUntouched() throws Exception {
    Path foreign = Files.createDirectory(folder.resolve("photos"));
    Files.writeString(foreign.resolve("cat.jpg"), "");
    assertThat(Launch.run(folder, "--data", "photos", "-c", "plugin:list").failure())
        .contains("cat.jpg");
    assertThat(foreign.toFile().list()).containsExactly("cat.jpg");
  }

  @Test
  void settingsComeFromTheFileThenConfigurationAdminThenTheCommandLine() throws Exception {
    Path deploy = Files.createDirectories(folder.resolve("belfry-data/deploy"));
    Files.writeString(
        deploy.resolveSibling("belfry.properties"),
        "belfry.max_log_size=11MB\nbelfry.cache_size=11MB\nbelfry.lock_timeout=11s\nbelfry.statement_timeout=11s\n");
    Files.writeString(
        deploy.resolve("dev.belfry.cfg"),
        "belfry.max_log_size=128MB\nbelfry.lock_timeout=22s\nbelfry.statement_timeout=22s\n");
    assertThat(Launch.run(folder, "--set", "belfry.statement_timeout=33s", "-c", "belfry:settings")
            .success())
        .containsPattern("cache_size +11MB")
        .containsPattern("max_log_size +128MB")
        .containsPattern("lock_timeout +22s")
        .containsPattern("statement_timeout +33s");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void secretsStayWithTheOwner() throws Exception {
    try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      String relay = "belfry.relay=nats://me:hush@127.0.0.1:" + silent.getLocalPort();
      assertThat(Launch.run(folder, "--set", relay, "-c", "belfry:settings").success())
          .contains("nats://***@127.0.0.1")
          .doesNotContain("hush");
    }
    assertThat(Files.getPosixFilePermissions(folder.resolve("belfry-data/deploy")))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
  }

  @Test
  void endOfInputRollsBackAndStopsCleanlyAfterAnEngineRestart() throws Exception {
    try (Launch shell = new Launch(folder)) {
      shell.type("table:create t id:int4; table:insert t id=1");
      shell.type("felix:stop dev.belfry.engine");
      shell.type("felix:lb -s dev.belfry.engine");
      String listed = shell.await("dev.belfry.engine");
      assertThat(listed).contains("Resolved");
      String engine = listed.substring(0, listed.indexOf('|'));
      shell.type("felix:start " + engine);
      shell.type("session:begin; table:insert t id=2");
      Launch.Ended ended = shell.finish();
      assertThat(ended.err()).isEqualTo("The open transaction was rolled back.\n");
      assertThat(ended.status()).isZero();
    }
    assertThat(folder.resolve("belfry-data/belfry.owner")).doesNotExist();
    assertThat(Launch.run(folder, "-c", "table:export t -").success()).isEqualTo("id\n1\n");
  }

  @Test
  void serverExitsWhenAVitalThreadDies() throws Exception {
    try (Launch server = Launch.serve(folder, "data")) {
      Launch.run(folder, "--data", "data", "attach", "-c", """
          vital = (new java.lang.Thread)
          ($vital getUncaughtExceptionHandler) uncaughtException $vital (new java.lang.InternalError gone)
          """);
      Launch.Ended ended = server.finish();
      assertThat(ended.status()).isEqualTo(70);
      assertThat(ended.err()).contains("exiting", "gone");
    }
  }

  @Test
  void serverTakesAttachedShellsUntilSigterm() throws Exception {
    String data = "a long name with spaces, ".repeat(5).strip();
    try (Launch server = Launch.serve(folder, data)) {
      assertThat(Launch.run(folder, "--data", data, "-c", "plugin:list").failure())
          .contains("in use by process " + server.process.pid());
      assertThat(Files.getPosixFilePermissions(folder.resolve(data).resolve("belfry.shell")))
          .isEqualTo(PosixFilePermissions.fromString("rwx------"));
      try (Launch tail =
              new Launch(folder, "--data", data, "attach", "-c", "notify:tail news --limit 1");
          Launch writer = new Launch(
              folder,
              "--data",
              data,
              "attach",
              "-c",
              "table:import t -; notify:send news héllo; nope")) {
        tail.await("Waiting");
        writer.type("id\n7");
        assertThat(writer.finish().failure()).contains("no command \"nope\"");
        assertThat(tail.finish().success()).contains("héllo");
      }
      try (Launch shell = new Launch(folder, "--data", data, "attach")) {
        shell.type("echo ready");
        shell.await("ready");
        // A change of one slot through Configuration Admin is a swap, which keeps the sessions.
        shell.type("notify:listen kept; notify:send kept pending");
        shell.await("Listening");
        Path draft = Files.writeString(folder.resolve("draft"), "belfry.queue=memory\n");
        Files.move(draft, folder.resolve(data).resolve("deploy/dev.belfry.cfg"));
        do {
          shell.type("belfry:status");
        } while (!shell.await("queue_plugin").contains("memory"));
        shell.type("notify:poll");
        shell.await("pending");
        assertThat(server.terminate().status()).isZero();
        assertThat(shell.finish().failure()).contains("the server has closed the connection");
      }
    }
    assertThat(folder.resolve("tmp")).isEmptyDirectory();
    assertThat(folder.resolve(data).resolve("belfry.owner")).doesNotExist();
    assertThat(Launch.run(folder, "--data", data, "attach", "-c", "help").failure())
        .contains("no server is running");
    assertThat(Launch.run(folder, "--data", data, "-c", "table:export t -").success())
        .isEqualTo("id\n7\n");
  }
}
