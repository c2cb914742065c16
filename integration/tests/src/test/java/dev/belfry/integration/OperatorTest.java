package dev.belfry.integration;

import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an operator does to a server, and what is left of it after a kill -9. */
class OperatorTest {
  private static final String AUDIT = AuditBundle.NAME;

  @TempDir
  Path folder;

  @Test
  void installsStopsAndSettingsSurviveAKill() throws Exception {
    Path jar = AuditBundle.working(folder).write(folder.resolve("audit.jar"), "1.0.0");
    try (Server server = new Server(folder)) {
      assertThat(server.run("""
              felix:install audit.jar; felix:start com.example.audit
              felix:stop dev.belfry.scan.handoff; felix:stop -t dev.belfry.queue.memory
              belfry:set belfry.lock_timeout=30s belfry.cache_size=12MB
              """))
          .contains("belfry.lock_timeout is now 30s", "belfry.cache_size needs a restart");
      try (Connection client = server.connect();
          var sql = client.createStatement()) {
        sql.execute("ALTER SYSTEM SET belfry.max_connections = 77");
        assertThat(sql.getWarnings().getMessage()).contains("needs a restart");
        assertThatThrownBy(() -> sql.execute("ALTER SYSTEM SET belfry.max_message_size = '2GB'"))
            .hasMessageContaining("at most 1GB");
      }
      new Browser(server.console())
          .loggedIn("belfry", server.password())
          .post(
              "/system/console/configMgr/some.pid",
              "apply",
              "true",
              "propertylist",
              "colour",
              "colour",
              "teal");
    }
    Files.delete(jar);

    try (Server server = new Server(folder)) {
      assertThat(server.run("plugin:installed; plugin:list; belfry:settings"))
          .contains(AUDIT + ",1.0.0,running", "scan,handoff,stopped", "queue,memory,available")
          .contains(
              "lock_timeout,30s,0,stored",
              "cache_size,12MB",
              "max_connections,77",
              "max_message_size,64MB");
      assertThat(new Browser(server.console())
              .loggedIn("belfry", server.password())
              .get("/system/console/configMgr/some.pid.json")
              .ok())
          .contains("teal");
      assertThat(server.attach("plugin:use scan handoff").failure())
          .contains("stopped", "start bundle");
      server.run("felix:stop -t " + AUDIT + "; felix:stop " + AUDIT
          + "; felix:start dev.belfry.scan.handoff; felix:stop dev.belfry.nbtree");
    }

    Launch.Ended ended =
        Launch.run(folder, "--format", "csv", "-c", "plugin:installed; plugin:list");
    assertThat(ended.out().replace("\"", ""))
        .contains(
            AUDIT + ",1.0.0,stopped", "scan,handoff,available", "index,nbtree,in use", "\nsql,");
    assertThat(ended.err()).contains("dev.belfry.nbtree was stopped", "the data needs it");
    try (Stream<Path> files = Files.walk(folder.resolve("belfry-data/belfry.container"))) {
      for (Path file : files.toList()) {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
            .endsWith("------");
      }
    }
  }

  @Test
  void badBundlesAreRefusedWhereTheyAreGivenAndGoodOnesRollBack() throws Exception {
    AuditBundle working = AuditBundle.working(folder);
    Path repository = folder.resolve("repository/com/example/audit");
    working.write(repository.resolve("1.0/audit-1.0.jar"), "1.0.0");
    working.write(repository.resolve("2.0-SNAPSHOT/audit-2.0-20260101.120000-3.jar"), "2.0.0");
    Files.writeString(
        repository.resolve("2.0-SNAPSHOT/maven-metadata.xml"),
        "<snapshot><timestamp>20260101.120000</timestamp><buildNumber>3</buildNumber></snapshot>");
    working.write(repository.resolve("2.1/audit-2.1.jar"), "2.1.0");
    Files.writeString(repository.resolve("2.1/audit-2.1.jar.sha1"), "0".repeat(40));
    Path broken = AuditBundle.broken(folder).write(folder.resolve("broken.jar"), "3.0.0");
    Files.writeString(folder.resolve("text.jar"), "no jar");
    String install = "plugin:install --repository repository ";

    try (Server server = new Server(folder)) {
      server.run(install + "com.example:audit:1.0;" + install + "com.example:audit:2.0-SNAPSHOT");
      Map<String, String> refusals = Map.of(
          install + "com.example:audit:9",
          "it is not in file:",
          install + "com.example:audit",
          "GROUP:ARTIFACT:VERSION",
          install + "com.example:audit:2.1",
          "checksum",
          "plugin:install --repository 'http://me:hu@sh@127.0.0.1/%zz' com.example:audit:1.0",
          "cannot read http://***@127.0.0.1",
          "plugin:install text.jar",
          "not a whole jar",
          "plugin:install broken.jar",
          "NumberFormatException: For input string",
          "plugin:install " + Launch.BUNDLES.resolve("belfry-pgwire.jar"),
          "is part of Belfry",
          "plugin:uninstall dev.belfry.nbtree",
          "can only be stopped");
      for (var refusal : refusals.entrySet()) {
        assertThat(server.attach(refusal.getKey()).failure())
            .contains(refusal.getValue(), "Nothing was changed");
      }
      assertThat(server.health()).startsWith("{").doesNotContain("degraded");
      assertThat(server.run(
              "plugin:installed; plugin:rollback %s; plugin:uninstall %<s; plugin:installed; plugin:rollback %<s"
                  .formatted(AUDIT)))
          .contains(
              "2.0.0,running," + AUDIT + ".jar,1.0.0",
              "Rolled back to " + AUDIT + " 1.0.0",
              "uninstalled");

      Files.move(
          broken,
          folder.resolve("belfry-data/deploy/" + AUDIT + ".jar"),
          StandardCopyOption.ATOMIC_MOVE);
      server.launch.awaitError("The earlier version keeps running");
      assertThat(server.launch.errors()).doesNotContain("deployed " + AUDIT + " 3.0.0");
      assertThat(
              server.run("notify:send audit heard; felix:stop dev.belfry.pgwire; plugin:installed"))
          .contains(AUDIT + ",1.0.0,running");
      assertThat(server.health()).contains("a jar could not be deployed", "the gateway is stopped");
      awaitOrFail("the trail", () -> folder.resolve("audit.log").toFile().length() == 6);
    }

    try (Server server = new Server(folder)) {
      assertThat(server.health()).contains("a component has failed", "the gateway is stopped");
      server.run("plugin:rollback " + AUDIT + "; felix:start dev.belfry.pgwire");
      assertThat(server.health()).startsWith("{").doesNotContain("degraded");
    }
  }

  @Test
  void refusedJarIsTriedOnceAndNeverBecomesTheVersionToRollBackTo() throws Exception {
    Path deploy = folder.resolve("belfry-data/deploy");
    Path jar = AuditBundle.working(folder).write(deploy.resolve("audit.jar"), "1.0.0");
    Path failing = AuditBundle.withFailingActivator(folder)
        .write(
            folder.resolve("failing.jar"),
            "2.0.0",
            Map.of("Bundle-Activator", AUDIT + ".AuditTrail$Failing"));
    try (Server server = new Server(folder)) {
      Files.move(failing, jar, StandardCopyOption.ATOMIC_MOVE);
      server.launch.awaitError("The earlier version keeps running");
      Files.writeString(deploy.resolve("other.jar"), "");
      server.launch.awaitError("cannot deploy other.jar");
      server.send("plugin:uninstall other.jar");
      assertThat(folder.resolve("attempts")).hasContent("x");

      assertThat(server.run("felix:uninstall %s; plugin:rollback %<s".formatted(AUDIT)))
          .contains("Rolled back to " + AUDIT + " 1.0.0");
    }
  }

  @Test
  void configurationCannotMoveTheDataDirectory() throws Exception {
    Files.createDirectories(folder.resolve("foreign/photos"));
    try (Server server = new Server(folder)) {
      Files.writeString(
          folder.resolve("belfry-data/deploy/dev.belfry.cfg"), "belfry.data=foreign\n");
      server.launch.awaitError("Belfry cannot move to");
      assertThat(server.health()).contains("a configuration was refused");
    }
    try (Server server = new Server(folder)) {
      server.launch.awaitError("Belfry cannot move to");
      assertThat(server.health()).contains("a configuration was refused");
    }
  }

  @Test
  void applicationHearsEachNotificationOnceAcrossUpdates() throws Exception {
    AuditBundle.working(folder).write(folder.resolve("audit.jar"), "1.0.0");
    StringBuilder script = new StringBuilder("plugin:install audit.jar\n");
    for (int first = 1; first < 100_000; first += 2000) {
      script.append(
          "belfry:sql \"SELECT count(pg_notify('audit', i::text)) FROM generate_series(%d, %d) i\"\n"
              .formatted(first, first + 1999));
      script.append(
          first % 4000 == 1 ? "plugin:install audit.jar\n" : "felix:update " + AUDIT + "\n");
    }
    try (Launch shell = new Launch(folder)) {
      shell.type(script + "echo sent");
      shell.await("sent");
      List<String> expected =
          IntStream.rangeClosed(1, 100_000).mapToObj(String::valueOf).toList();
      long bytes = expected.stream().mapToLong(line -> line.length() + 1).sum();
      awaitOrFail("the trail", () -> folder.resolve("audit.log").toFile().length() >= bytes);
      shell.finish().success();
      assertThat(Files.readAllLines(folder.resolve("audit.log")).equals(expected))
          .isTrue();
    }
  }

  @Test
  void felixCommandsNameTheirFailuresAndPipesGetNoColour() throws Exception {
    Files.writeString(
        Files.createDirectories(folder.resolve("belfry-data/deploy")).resolve("empty.jar"), "");
    assertThat(Launch.run(folder, "-c", "felix:refresh; lb | grep engine; felix:log 5 warn")
            .out())
        .contains("belfry-engine", "warning: cannot deploy empty.jar")
        .doesNotContain("\u001b");
    Files.delete(folder.resolve("belfry-data/deploy/empty.jar"));
    assertThat(Launch.run(folder, "-c", "felix:stop 999").failure())
        .contains("there is no bundle \"999\"");
    assertThat(Launch.run(folder, "-c", "stop dev.belfry.shell; start dev.belfry.shell")
            .failure())
        .contains("must be the last command");
    try (Launch shell = new Launch(folder)) {
      shell.type("felix:stop 0");
      assertThat(shell.process.waitFor(60, SECONDS))
          .as("it ends though its input is open")
          .isTrue();
      assertThat(shell.process.exitValue()).isZero();
    }
    assertThat(folder.resolve("belfry-data/belfry.owner")).doesNotExist();
  }

  @Test
  void sqlIsLeftAloneWithOrWithoutAServer() throws Exception {
    String sql = "-- it's a comment\nSELECT '$1 costs $5' AS \"a*\"";
    assertThat(Launch.run(folder, "sql", "-c", sql).success()).contains("a*", "$1 costs $5");
    assertThat(Launch.run(folder, "sql", "-c", "ALTER SYSTEM SET cache_size = '9MB'")
            .success())
        .contains("needs a restart");
    try (Server server = new Server(folder);
        Launch client = new Launch(folder, "sql")) {
      client.type(sql);
      assertThat(client.finish().success()).contains("$1 costs $5");
    }
  }

  @Test
  void newPluginRefusesBadInputAndWritesNothing() throws Exception {
    Files.writeString(Files.createDirectory(folder.resolve("taken")).resolve("notes"), "");
    assertThat(Launch.run(folder, "new-plugin", "cache", "fresh").failure()).contains("registry");
    assertThat(Launch.run(folder, "new-plugin", "queue", "class").failure()).contains("keyword");
    assertThat(Launch.run(folder, "new-plugin", "queue", "taken").failure()).contains("not empty");
    assertThat(folder.resolve("taken").toFile().list()).containsExactly("notes");

    Launch.run(folder, "new-plugin", "scan", "my-scan").success();
    assertThat(folder.resolve("my-scan/src/main/java/com/example/my_scan/PartitionScanPlugin.java"))
        .content()
        .contains("package com.example.my_scan;", "name = \"my-scan\"");
  }
}
