package dev.belfry.integration;

import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Database;
import dev.belfry.api.Listener;
import dev.belfry.api.Notification;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.Bundle;
import org.osgi.framework.FrameworkUtil;
import org.osgi.service.event.Event;
import org.osgi.service.event.EventAdmin;
import org.osgi.service.event.EventHandler;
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

  @Test
  void bridgeIsOffUntilConfiguredAndThenPassesBothWays() throws Exception {
    container.start(
        Launch.CHECKOUT.resolve("integration/tests/target/hosts/org.apache.felix.eventadmin.jar"));
    Bundle bridge = container.start(Launch.BUNDLES.resolve("belfry-event-bridge.jar"));
    assertThat(bridge.getRegisteredServices()).isNull();
    BlockingQueue<Event> events = new LinkedBlockingQueue<>();
    container
        .context()
        .registerService(
            EventHandler.class,
            (EventHandler) events::add,
            FrameworkUtil.asDictionary(Map.of("event.topics", "dev/belfry/NOTIFIED")));
    container.configure("dev.belfry.events", Map.of("channels", "orders, news"));
    awaitOrFail(
        "the bridge", () -> container.belfry().management().channels().rows().size() == 2);

    Database db = container.belfry().database("belfry");
    db.write(tx -> tx.publish("orders", "7"));
    assertThat(events.poll(30, SECONDS).getProperty("payload")).isEqualTo("7");
    try (Listener listener = db.listen("news")) {
      EventAdmin admin = container.service(EventAdmin.class);
      admin.sendEvent(new Event("dev/belfry/PUBLISH", Map.of("payload", "no channel")));
      admin.sendEvent(new Event("dev/belfry/PUBLISH", Map.of("channel", "news", "payload", "hi")));
      assertThat(listener.poll(Duration.ofSeconds(30)))
          .extracting(Notification::payload)
          .containsExactly("hi");
    }

    container.configure("dev.belfry.events", Map.of("channels", List.of("a", "b", "c")));
    awaitOrFail(
        "the new bridge",
        () -> container.belfry().management().channels().rows().size() == 3);
    db.write(tx -> tx.publish("a", "8"));
    Event event;
    do { // The old bridge may have passed "hi" on.
      event = events.poll(30, SECONDS);
    } while (event.getProperty("channel").equals("news"));
    assertThat(event.getProperty("payload")).isEqualTo("8");
  }
}
