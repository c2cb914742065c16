package dev.belfry.integration;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.function.Consumer;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Good and bad jars in the deploy folder of a running process. */
class DeployTest {
  private static final String QUEUE = "belfry-queue-paged";

  @TempDir
  Path folder;

  @Test
  void badJarsLeaveTheOldPluginServingAndAGoodOneTakesOverOnce() throws Exception {
    Path jar = Files.createDirectories(folder.resolve("belfry-data/deploy")).resolve("queue.jar");
    Files.write(jar, release(QUEUE, "2.0.0"));
    try (Launch shell = new Launch(folder, "--format", "csv")) {
      awaitRow(shell, "queue,paged,in use,dev.belfry.queue.paged,2.0.0");
      shell.type("notify:listen news; notify:send news kept");

      Files.write(jar, variant(QUEUE, "3.0.0", "-", DeployTest::needNextSpi));
      assertThat(awaitRow(shell, "queue,paged,unresolved,dev.belfry.queue.paged,3.0.0"))
          .contains("nothing provides package dev.belfry.spi.queue in [2.0.0,3.0.0)");
      Files.write(jar, variant(QUEUE, "4.0.0", "PagedQueue.class", headers -> {}));
      awaitRow(shell, "queue,paged,failed,dev.belfry.queue.paged,4.0.0");
      Files.write(
          jar.resolveSibling("twin.jar"),
          variant(QUEUE, "9.0.0", "-", headers -> headers.putValue("Bundle-SymbolicName", "twin")));
      awaitRow(shell, "queue,paged,hidden,twin");

      byte[] good = release(QUEUE, "5.0.0");
      Files.write(jar, Arrays.copyOf(good, good.length / 2));
      shell.awaitError("not a whole jar");
      awaitRow(shell, "queue,paged,in use,dev.belfry.queue.paged,2.0.0");
      Files.write(jar, Arrays.copyOfRange(good, good.length / 2, good.length), APPEND);
      awaitRow(shell, "queue,paged,in use,dev.belfry.queue.paged,5.0.0");
      shell.type("felix:lb -s dev.belfry.queue.paged");
      String listed = shell.await("(5.0.0)");
      shell.type("felix:uninstall " + listed.substring(0, listed.indexOf('|')));
      awaitRow(shell, "queue,paged,in use,dev.belfry.queue.paged,1.0.0");
      Files.write(jar, release(QUEUE, "6.0.0"));
      awaitRow(shell, "queue,paged,in use,dev.belfry.queue.paged,6.0.0");

      Files.delete(jar);
      awaitRow(shell, "queue,paged,in use,dev.belfry.queue.paged,1.0.0");

      shell.type("notify:poll");
      shell.await("kept");
      assertThat(shell.finish().err().lines().filter(line -> line.startsWith("belfry:")))
          .satisfiesExactly(
              line -> assertThat(line).contains("queue.jar: nothing provides", "keeps running"),
              line -> assertThat(line).contains("NoClassDefFoundError", "keeps serving"),
              line -> assertThat(line).contains("of twin 9.0.0 is not used"),
              line -> assertThat(line).contains("queue.jar: it is not a whole jar"));
    }
  }

  @Test
  void indexPluginIsReplacedUnderAnotherNameWhileUpAndWhileDown() throws Exception {
    Path deploy = Files.createDirectories(folder.resolve("belfry-data/deploy"));
    Files.writeString(folder.resolve("orders.csv"), "id\n41\n");
    Files.write(deploy.resolve("tree-2.jar"), release("belfry-nbtree", "2.0.0"));
    try (Launch shell = new Launch(folder, "--format", "csv")) {
      shell.type("table:import orders orders.csv");
      awaitRow(shell, "index,nbtree,in use,dev.belfry.nbtree,2.0.0");
      Files.write(deploy.resolve("tree-3.jar"), release("belfry-nbtree", "3.0.0"));
      Files.delete(deploy.resolve("tree-2.jar"));
      awaitRow(shell, "index,nbtree,in use,dev.belfry.nbtree,3.0.0");
      assertThat(shell.finish().err()).doesNotContain("belfry:");
    }
    Files.delete(deploy.resolve("tree-3.jar"));
    Files.write(deploy.resolve("tree-4.jar"), release("belfry-nbtree", "4.0.0"));
    assertThat(Launch.run(folder, "--format", "csv", "-c", "index:scan orders; plugin:list")
            .success())
        .startsWith("id\n41\n")
        .containsPattern("index,nbtree,in use,dev.belfry.nbtree,\"?4.0.0")
        .doesNotContain("3.0.0");
  }

  @Test
  void newVersionsThatThrowArePassedOverAtTheStart() throws Exception {
    Path deploy = Files.createDirectories(folder.resolve("belfry-data/deploy"));
    Files.write(
        deploy.resolve("queue.jar"), variant(QUEUE, "2.0.0", "PagedQueue.class", headers -> {}));
    Files.write(
        deploy.resolve("tree.jar"),
        variant("belfry-nbtree", "2.0.0", "PageCache.class", headers -> {}));
    Launch.Ended ended = Launch.run(folder, "--format", "csv", "-c", "plugin:list");
    assertThat(ended.err().lines())
        .hasSize(2)
        .allSatisfy(line -> assertThat(line).contains("warning", "2.0.0 cannot start"));
    assertThat(ended.out().replace("\"", ""))
        .contains(
            "queue,paged,failed,dev.belfry.queue.paged,2.0.0",
            "queue,paged,in use,dev.belfry.queue.paged,1.0.0",
            "index,nbtree,failed,dev.belfry.nbtree,2.0.0",
            "index,nbtree,in use,dev.belfry.nbtree,1.0.0");
    assertThat(ended.status()).isZero();
  }

  @Test
  void sigtermDuringTheStartEndsAServerQuietly() throws Exception {
    // The warning about this jar tells that the engine is about to start.
    Files.writeString(
        Files.createDirectories(folder.resolve("belfry-data/deploy")).resolve("empty.jar"), "");
    try (Launch server = new Launch(folder, "--port", "0", "--console-port", "0", "serve")) {
      server.awaitError("not a whole jar");
      Launch.Ended ended = server.terminate();
      assertThat(ended.err()).doesNotContain("Exception", "belfry: ", "error");
      assertThat(ended.status()).isZero();
    }
    assertThat(folder.resolve("tmp")).isEmptyDirectory();
    assertThat(folder.resolve("belfry-data/belfry.owner")).doesNotExist();
  }

  /** Lists the plugins until a row starts with this text. */
  private static String awaitRow(Launch shell, String start) throws Exception {
    while (true) {
      shell.type("plugin:list; echo listed");
      String found = null;
      for (String line = ""; !line.equals("listed"); line = shell.await("").replace("\"", "")) {
        found = line.startsWith(start) ? line : found;
      }
      if (found != null) {
        return found;
      }
      Thread.sleep(100);
    }
  }

  private static void needNextSpi(Attributes headers) {
    headers.putValue(
        "Import-Package",
        headers
            .getValue("Import-Package")
            .replaceFirst("(spi.queue;version=)\"[^\"]*", "$1\"[2,3)"));
  }

  private static byte[] release(String artifact, String version) throws IOException {
    return variant(artifact, version, "-", headers -> {});
  }

  /** A built bundle under another version, without one file, and with changed headers. */
  private static byte[] variant(
      String artifact, String version, String without, Consumer<Attributes> change)
      throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JarFile built = new JarFile(Launch.BUNDLES.resolve(artifact + ".jar").toFile())) {
      Manifest manifest = built.getManifest();
      manifest.getMainAttributes().putValue("Bundle-Version", version);
      change.accept(manifest.getMainAttributes());
      try (JarOutputStream out = new JarOutputStream(bytes, manifest)) {
        for (JarEntry entry : Collections.list(built.entries())) {
          String name = entry.getName();
          if (!name.equals(JarFile.MANIFEST_NAME) && !name.endsWith("/" + without)) {
            out.putNextEntry(new JarEntry(name));
            built.getInputStream(entry).transferTo(out);
          }
        }
      }
    }
    return bytes.toByteArray();
  }
}
