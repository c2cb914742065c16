package dev.belfry.integration;

import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.integration.Browser.Reply;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** The console of one real server, over HTTP. The pages' scripts are tested in a browser. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ConsoleTest {
  private static final String API = "/belfry/api/";
  private static final String FELIX = "/system/console/";
  private static final List<String> READS = List.of(
      FELIX + "belfry-overview",
      FELIX + "belfry-notify",
      FELIX + "belfry-indexes",
      FELIX + "belfry-plugins",
      FELIX + "belfry-sessions",
      FELIX + "belfry-settings",
      API + "settings",
      FELIX + "bundles",
      FELIX + "bundles.json",
      FELIX + "components",
      FELIX + "configMgr",
      FELIX + "res/lib/support.js",
      API + "overview",
      API + "notify",
      API + "channels",
      API + "sessions",
      API + "cluster",
      API + "plugins",
      API + "databases",
      API + "retained?database=belfry",
      API + "indexes?database=belfry",
      "/belfry/assets/console.css",
      "/belfry/assets/uplot/uPlot.iife.min.js",
      "/metrics");

  @TempDir
  static Path folder;

  private static Launch server;
  private static URI address;
  private static String password;
  private static Browser stranger;
  private static Browser admin;

  @BeforeAll
  static void serve() throws Exception {
    Path data = Files.createDirectory(folder.resolve("data"));
    Files.writeString(data.resolve("belfry.properties"), "belfry.console_hosts=Ops.Example\n");
    server = Launch.serve(folder, "data");
    address = URI.create(Browser.find("the console is at (\\S+)", server.errors()));
    password = Files.readString(data.resolve("belfry.password")).strip();
    stranger = new Browser(address);
    admin = stranger.loggedIn("belfry", password);
  }

  @AfterAll
  static void stop() throws Exception {
    try (Launch ending = server) {
      Launch.Ended ended = ending.terminate();
      assertThat(ended.status()).isZero();
      assertThat(ended.out() + ended.err()).doesNotContain("Exception", "error:", "ERROR");
    }
  }

  @Test
  void everyRouteButHealthNeedsALogin() {
    for (String path : READS) {
      admin.get(path).ok();
      assertThat(stranger.get(path).status()).as(path).isEqualTo(401);
      assertThat(stranger.post(path).status()).as(path).isEqualTo(401);
      assertThat(basic("admin", "admin").get(path).status()).as(path).isIn(401, 429);
    }
    for (String path : List.of("/", "/login", "/nothing", "/health/", "/health/../metrics")) {
      assertThat(stranger.get(path).status()).as(path).isEqualTo(401);
    }
    assertThat(stranger.get("/health").ok()).contains("\"health\":\"up\"");
  }

  @Test
  void basicLoginOpensMetricsAlone() {
    send("a \"b\"\\\n", "x");
    assertThat(basic("belfry", password).get("/metrics").ok())
        .contains(
            "belfry_health{component=\"engine\",reason=\"\"} 0\n",
            "belfry_channel_notifications_total{database=\"belfry\",channel=\"a \\\"b\\\"\\\\\\n\"} 1\n",
            "belfry_commit_duration_seconds_bucket{kind=\"notify\",le=\"+Inf\"}");
    assertThat(stranger.get("/metrics").head()).contains("WWW-Authenticate: Basic");
    assertThat(basic("belfry", password).get(API + "overview").status()).isEqualTo(401);
  }

  @Test
  void changeNeedsPostItsTokenAndOurOrigin() {
    String[] fields = {"database", "belfry", "channel", "guarded"};
    String othersToken = "x".repeat(43);
    for (Browser forged : List.of(
        admin.with("X-CSRF-Token", null),
        admin.with("X-CSRF-Token", othersToken),
        admin.with("Origin", null),
        admin.with("Origin", "null"),
        admin.with("Origin", "http://127.0.0.1:1"),
        admin.with("Host", "other.example").with("Origin", "http://other.example"),
        admin.with("Sec-Fetch-Site", "same-site"))) {
      assertThat(forged.post(API + "send", fields).status()).isEqualTo(403);
    }
    assertThat(admin.get(API + "send?database=belfry&channel=guarded").status()).isEqualTo(405);
    assertThat(admin.get(API + "channels").ok()).doesNotContain("guarded");

    admin
        .with("Host", "ops.example")
        .with("Origin", "https://ops.example")
        .post(API + "send", fields)
        .ok();
    assertThat(admin.get(API + "channels").ok()).contains("guarded");
  }

  @Test
  void felixPagesHaveTheSameChecksAndStillWork() {
    String bundle = FELIX + "bundles/dev.belfry.scan.handoff";
    String stopped = "\"handoff\",\"state\":\"stopped\"";
    assertThat(admin
            .with("Origin", "http://other.example")
            .post(bundle, "action", "stop")
            .status())
        .isEqualTo(403);
    assertThat(admin.with("Host", "other.example").get(FELIX + "bundles").status())
        .isEqualTo(403);
    assertThat(admin.get(FELIX + "configMgr/some.pid?post=true&apply=true").status())
        .isEqualTo(405);
    assertThat(admin.get(API + "plugins").ok()).doesNotContain(stopped);

    admin.get(FELIX + "configMgr/some.pid?post=true&ts=1").ok();
    admin.post(bundle, "action", "stop").ok();
    assertThat(admin.get(API + "plugins").ok()).contains(stopped);
    admin.post(bundle, "action", "start").ok();
  }

  @Test
  void felixSavesAConfigurationAndInstallsAnUpload() throws IOException {
    String form = FELIX + "configMgr/some.pid";
    assertThat(admin
            .post(form, "apply", "true", "propertylist", "colour", "colour", "teal")
            .status())
        .isLessThan(400);
    assertThat(admin.get(form + ".json").ok()).contains("teal");

    String part = "--cut\r\nContent-Disposition: form-data; name=";
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    body.writeBytes((part + "\"action\"\r\n\r\ninstall\r\n" + part
            + "\"bundlefile\"; filename=\"b.jar\"\r\n\r\n")
        .getBytes(UTF_8));
    body.writeBytes(bundle("by.felix"));
    body.writeBytes("\r\n--cut--\r\n".getBytes(UTF_8));
    admin
        .with("Content-Type", "multipart/form-data; boundary=cut")
        .send("POST", FELIX + "bundles", body.toByteArray());
    awaitOrFail("the bundle", () -> admin.get(FELIX + "bundles.json").ok().contains("by.felix"));
  }

  @Test
  void felixFormForBelfryIsCheckedBeforeAnythingChanges() {
    String form = FELIX + "configMgr/dev.belfry";
    String key = "belfry.checkpoint_interval";
    Reply refused = admin.post(form, "apply", "true", "propertylist", key, key, "<b>");
    assertThat(refused.status()).isEqualTo(400);
    assertThat(refused.body()).contains("&lt;b&gt;", "expected a time");

    admin
        .post(
            form,
            "apply",
            "true",
            "propertylist",
            key + ",belfry.queue",
            key,
            "30s",
            "belfry.queue",
            "paged")
        .ok();
    assertThat(admin.get(API + "settings").ok())
        .containsOnlyOnce("\"source\":\"stored\"")
        .contains("\"pending\":\"30s\"");
  }

  @Test
  void consoleOutlastsTheEngineAndCanStartItAgain() {
    String engine = FELIX + "bundles/dev.belfry.engine";
    admin.post(engine, "action", "stop").ok();
    Reply health = stranger.get("/health");
    Reply overview = admin.get(API + "overview");
    admin.post(engine, "action", "start").ok();
    assertThat(health.status()).isEqualTo(503);
    assertThat(health.body()).contains("not running");
    assertThat(overview.status()).isEqualTo(503);
    awaitOrFail("the engine", () -> admin.get(API + "overview").status() == 200);
  }

  @Test
  void loginEndsWithLogoutANewPasswordOrTheLossOfTheRight() {
    sql("CREATE USER ann PASSWORD 'één'").ok();
    assertThat(stranger.post("/login", "user", "ann", "password", "één").status())
        .isEqualTo(403);
    sql("ALTER USER ann SUPERUSER").ok();
    Browser first = stranger.loggedIn("ann", "één");
    Browser second = stranger.loggedIn("ann", "één");
    first.post("/logout").ok();
    assertThat(first.get(API + "overview").status()).isEqualTo(401);
    second.get(API + "overview").ok();
    sql("ALTER USER ann PASSWORD 'two'").ok();
    assertThat(second.get(API + "overview").status()).isEqualTo(401);
    Browser third = stranger.loggedIn("ann", "two");
    sql("ALTER USER ann NOSUPERUSER").ok();
    assertThat(third.get(API + "overview").status()).isEqualTo(401);
  }

  @Test
  void loginLeadsOnlyToOurPagesAndGuessesAreSlowed() {
    assertThat(stranger
            .post("/login", "user", "belfry", "password", password, "next", "//other.example")
            .head())
        .contains("Location: /\r\n", "HttpOnly; SameSite=Strict");
    assertThat(IntStream.range(0, 20)
            .map(guess ->
                stranger.post("/login", "user", "bob", "password", "" + guess).status()))
        .startsWith(401, 401, 401)
        .contains(429);
  }

  @Test
  void largeRequestsAreRefusedUnread() {
    assertThat(stranger.with("Content-Length", "9000").post("/login").status()).isEqualTo(413);
    assertThat(admin.with("Content-Length", "5000000").post(API + "query").status())
        .isEqualTo(413);
    send("large", "é".repeat(1 << 19));
  }

  @Test
  void tailShowsTheNewestToItsOwnerAlone() {
    String tail = API + "tail?after=0&tail="
        + Browser.find(
            ":(\\d+)",
            admin.post(API + "tail-start", "database", "belfry", "channel", "t").ok());
    sql("SELECT pg_notify('t', 'n' || i) FROM generate_series(1, 1000) AS i").ok();
    awaitOrFail("the last", () -> admin.get(tail).ok().contains("\"n1000\""));
    assertThat(admin.get(tail).ok())
        .contains("\"count\":1000", "\"n801\"")
        .doesNotContain("\"n800\"");
    assertThat(stranger.loggedIn("belfry", password).get(tail).status()).isEqualTo(404);
  }

  @Test
  void queryIsBoundedAndItsPlanChangesNothing() {
    sql("CREATE TABLE q (id int8 PRIMARY KEY); INSERT INTO q SELECT generate_series FROM generate_series(1, 600)")
        .ok();
    assertThat(sql("SELECT id FROM q").ok())
        .contains("[\"500\"]]", "\"count\":600", "Primitive Scans\\\" : 1");
    sql("SELECT pg_notify('once', '') -- and a comment").ok();
    assertThat(admin.get(API + "channels").ok())
        .contains("\"channel\":\"once\",\"listeners\":0,\"notifications\":1,");
    assertThat(sql("BEGIN; DELETE FROM q").ok()).contains("rolled back");
    assertThat(sql("SELECT count(*) FROM q").ok()).contains("[[\"600\"]]");
    assertThat(sql("SELECT FORM q").body()).contains("\"code\":\"42");
    assertThat(admin.get(API + "indexes?database=belfry.system").status()).isEqualTo(403);
  }

  @Test
  @Order(Integer.MAX_VALUE) // Felix's own pages can fail on a bundle that goes while they list it
  void uploadTakesOnlyBundlesAndOnlyIntoTheDeployFolder() throws Exception {
    Browser uploader = admin.with("Content-Type", "application/java-archive");
    byte[] bundle = bundle("uploaded");
    assertThat(uploader.send("POST", API + "upload?file=x.jar", new byte[9]).body())
        .contains("not a whole jar");
    assertThat(admin.get(API + "plugins").ok()).doesNotContain("\"x.jar");

    uploader.send("POST", API + "upload?file=../x.jar", bundle).ok();
    assertThat(folder.resolve("data/deploy/uploaded.jar")).hasBinaryContent(bundle);
    assertThat(admin.get(API + "plugins").ok()).contains("\"running\"");
    admin.post(API + "uninstall", "name", "uploaded").ok();
    assertThat(folder.resolve("data/deploy/uploaded.jar")).doesNotExist();
  }

  @Test
  void takenPortStopsTheStartAndNamesTheOption() throws Exception {
    Launch.Ended second = Launch.run(
        folder,
        "--data",
        "second",
        "--port",
        "0",
        "--console-port",
        "" + address.getPort(),
        "serve");
    assertThat(second.status()).isOne();
    assertThat(second.err()).contains("the console cannot listen", "--console-port");
  }

  private static byte[] bundle(String name) throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest.getMainAttributes().putValue("Bundle-ManifestVersion", "2");
    manifest.getMainAttributes().putValue("Bundle-SymbolicName", name);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    new JarOutputStream(bytes, manifest).close();
    return bytes.toByteArray();
  }

  private static Browser basic(String user, String secret) {
    byte[] pair = (user + ":" + secret).getBytes(UTF_8);
    return stranger.with("Authorization", "Basic " + Base64.getEncoder().encodeToString(pair));
  }

  private static Reply sql(String script) {
    return admin.post(API + "query", "database", "belfry", "sql", script, "plan", "on");
  }

  private static void send(String channel, String payload) {
    admin
        .post(API + "send", "database", "belfry", "channel", channel, "payload", payload)
        .ok();
  }
}
