package dev.belfry.integration;

import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Health;
import dev.belfry.api.Listener;
import dev.belfry.api.Management;
import dev.belfry.api.Session;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.Bundle;
import org.osgi.service.metatype.AttributeDefinition;
import org.osgi.service.metatype.MetaTypeProvider;
import org.osgi.service.metatype.ObjectClassDefinition;

/** The engine among the services of an OSGi container. */
class ContainerTest {
  @TempDir
  Path folder;

  private Container container;

  @BeforeEach
  void start() throws Exception {
    container = new Container(folder);
  }

  @AfterEach
  void stop() throws Exception {
    container.close();
  }

  @Test
  void configurationAdminSwapsEverySlotUnderAListener() throws Exception {
    Belfry belfry = container.belfry();
    try (Listener listener = belfry.database("belfry").listen("news")) {
      belfry.database("belfry").write(tx -> tx.publish("news", "before"));
      Map<String, String> wanted = Map.of(
          "belfry.queue", "memory",
          "belfry.registry", "direct",
          "belfry.index", "memory",
          "belfry.scan", "handoff");
      container.configure("dev.belfry", wanted);
      wanted.forEach((key, name) -> awaitOrFail(
          key, () -> belfry.management().pluginInUse(key.replace("belfry.", "")).equals(name)));
      assertThat(listener.poll(Duration.ofSeconds(30))).hasSize(1);
    }
    var providers = container
        .context()
        .getServiceReferences(MetaTypeProvider.class, "(metatype.pid=dev.belfry)");
    assertThat(container
            .context()
            .getService(providers.iterator().next())
            .getObjectClassDefinition("dev.belfry", null)
            .getAttributeDefinitions(ObjectClassDefinition.REQUIRED))
        .extracting(AttributeDefinition::getID)
        .contains("belfry.queue", "belfry.cache_size", "belfry.memory_queue_size");
  }

  @Test
  void configurationIsCheckedFirstClosesNoSessionAndUndoesNoSwap() throws Exception {
    Management management = container.belfry().management();
    try (Session session = container.belfry().database("belfry").openSession()) {
      container.configure("dev.belfry", Map.of("belfry.queue", "memory"));
      awaitOrFail("the swap", () -> management.pluginInUse("queue").equals("memory"));
      management.usePlugin("queue", "paged");

      container.configure(
          "dev.belfry", Map.of("belfry.cache_size", "256 M", "belfry.lock_timeout", "9s"));
      awaitOrFail("the refusal", () -> management.health().toString().contains("was refused"));
      assertThat(management.status().toString()).contains("invalid value \"256 M\"");
      assertThat(container.belfry().settings().asMap()).isEmpty();

      container.configure(
          "dev.belfry", Map.of("belfry.queue", "memory", "belfry.lock_timeout", "9s"));
      awaitOrFail("the change", () -> !management.health().toString().contains("was refused"));
      assertThat(management.settings().toString()).contains("belfry.lock_timeout, 9s");
      assertThat(management.pluginInUse("queue")).isEqualTo("paged");
      assertThat(session.isClosed()).isFalse();
    }
    container.bundle("belfry-engine").stop();
    container.bundle("belfry-engine").start();
    assertThat(container.belfry().management().pluginInUse("queue")).isEqualTo("paged");

    container.configure("dev.belfry", Map.of());
    awaitOrFail("the reset", () -> container.belfry().settings().asMap().isEmpty());
  }

  @Test
  void directoryThatCannotBeOpenedLeavesTheOldOneServing() throws Exception {
    container.belfry().createDatabase("shop");
    Path foreign = Files.createDirectories(folder.resolve("foreign/photos")).getParent();

    container.configure("dev.belfry", Map.of("belfry.data", foreign.toString()));

    awaitOrFail("the refusal", () -> {
      try {
        Belfry belfry = container.belfry();
        return belfry != null && belfry.management().health().toString().contains("was refused");
      } catch (BelfryException | IllegalStateException closing) {
        return false;
      }
    });
    assertThat(container.belfry().databases()).contains("shop");
  }

  @Test
  void felixHealthChecksFollowTheEngine() throws Exception {
    container.start(Launch.CHECKOUT.resolve(
        "integration/tests/target/hosts/org.apache.felix.healthcheck.api.jar"));
    Object check = container
        .context()
        .getService(container.context()
            .getAllServiceReferences("org.apache.felix.hc.api.HealthCheck", null)[0]);
    Method execute = check.getClass().getMethod("execute");

    assertThat(execute.invoke(check).toString()).contains("status=OK");
    container.belfry().management().addStatus("mailer", () -> Health.degraded("unreachable"));
    assertThat(execute.invoke(check).toString()).contains("status=WARN", "mailer is degraded");
    container.bundle("belfry-nbtree").stop();
    assertThat(execute.invoke(check).toString()).contains("status=CRITICAL");
  }

  @Test
  void dataWaitsForItsIndexPluginAndForTheEngine() throws Exception {
    Bundle engine = container.bundle("belfry-engine");
    Bundle nbtree = container.bundle("belfry-nbtree");
    container.belfry().createDatabase("shop");
    nbtree.stop();
    assertThat(container.belfry().management().plugins().rows())
        .anyMatch(row ->
            row.subList(0, 4).equals(List.of("index", "nbtree", "stopped", "dev.belfry.nbtree")));
    engine.stop();
    engine.start();
    assertThat(container.service(BelfryException.class)).hasMessageContaining("dev.belfry.nbtree");
    nbtree.start();
    assertThat(container.belfry().databases()).contains("shop");
  }
}
