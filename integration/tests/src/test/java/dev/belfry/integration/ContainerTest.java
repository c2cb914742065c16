package dev.belfry.integration;

import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Listener;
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
  private Container container;

  @BeforeEach
  void start(@TempDir Path folder) throws Exception {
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
            .getAttributeDefinitions(ObjectClassDefinition.ALL))
        .extracting(AttributeDefinition::getID)
        .contains("belfry.queue", "belfry.cache_size", "belfry.memory_queue_size");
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
