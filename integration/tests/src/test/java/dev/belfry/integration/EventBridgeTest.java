package dev.belfry.integration;

import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Belfry;
import dev.belfry.api.Database;
import dev.belfry.api.Listener;
import dev.belfry.api.Notification;
import dev.belfry.api.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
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

/** The bridge and Felix's Event Admin. */
class EventBridgeTest {
  private static final String PUBLISH = "dev/belfry/PUBLISH";

  private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();

  /** The handler waits for this when it is given the payload "hold". */
  private final CountDownLatch resume = new CountDownLatch(1);

  private Container container;
  private Bundle eventAdmin;
  private Database db;

  @BeforeEach
  void start(@TempDir Path folder) throws Exception {
    container = new Container(folder);
    eventAdmin = container.start(
        Launch.CHECKOUT.resolve("integration/tests/target/hosts/org.apache.felix.eventadmin.jar"));
    Bundle bridge = container.start(Launch.BUNDLES.resolve("belfry-event-bridge.jar"));
    assertThat(bridge.getRegisteredServices())
        .as("services before a configuration")
        .isNull();
    EventHandler handler = event -> {
      events.add(event);
      if ("hold".equals(event.getProperty("payload"))) {
        awaitOrFail(resume);
      }
    };
    String[] topics = {"dev/belfry/NOTIFIED", "dev/belfry/GAP"};
    container
        .context()
        .registerService(
            EventHandler.class,
            handler,
            FrameworkUtil.asDictionary(Map.of("event.topics", topics)));
    db = container.belfry().database("belfry");
    configure("orders, news", 2);
    awaitOrFail("the bridge's handler", () -> bridge.getRegisteredServices() != null);
  }

  @AfterEach
  void stop() throws Exception {
    resume.countDown();
    container.close();
  }

  @Test
  void passesBothWays() throws Exception {
    send("7");
    assertThat(payloads(1)).containsExactly("7");
    try (Listener listener = db.listen("other")) {
      EventAdmin admin = container.service(EventAdmin.class);
      admin.sendEvent(new Event(PUBLISH, Map.of("payload", "no channel")));
      admin.sendEvent(new Event(PUBLISH, Map.of("channel", "other", "payload", "hi")));
      assertThat(listener.poll(Duration.ofSeconds(30)))
          .extracting(Notification::payload)
          .containsExactly("hi");
    }
  }

  @Test
  void newConfigurationSkipsNothingOnAChannelThatStays() throws Exception {
    send("hold");
    assertThat(payloads(1)).containsExactly("hold");
    send("before");
    configure(List.of("orders", "b", "c"), 3);
    send("after");
    db.write(tx -> tx.publish("news", "no longer"));
    db.write(tx -> tx.publish("c", "new"));
    resume.countDown();
    assertThat(payloads(3)).containsExactly("before", "after", "new");
  }

  @Test
  void restartOfEventAdminSkipsNothing() throws Exception {
    eventAdmin.stop();
    send("meanwhile");
    eventAdmin.start();
    send("after");
    assertThat(payloads(2)).containsExactly("meanwhile", "after");
  }

  @Test
  void droppedListenerIsAGapAndNotTheEnd() throws Exception {
    Belfry before = container.belfry();
    before.management().changeSettings(Settings.defaults().with("belfry.queue_size", "1MB"));
    container.bundle("belfry-engine").stop();
    container.bundle("belfry-engine").start();
    awaitOrFail("the reopened engine and its bridge", () -> isListeningToSuccessorOf(before));
    db = container.belfry().database("belfry");
    send("hold");
    assertThat(payloads(1)).containsExactly("hold");
    for (int i = 0; i < 30; i++) {
      send("x".repeat(100_000));
    }
    resume.countDown();
    Event gap = events.poll(30, SECONDS);
    assertThat(gap).extracting(Event::getTopic).isEqualTo("dev/belfry/GAP");
    assertThat(gap.getProperty("reason")).asString().contains("queue");
    send("after");
    assertThat(payloads(1)).containsExactly("after");
  }

  @Test
  void commitThatMustWaitHoldsNoHandlerUp() throws Exception {
    List<Bundle> queues =
        List.of(container.bundle("belfry-queue-memory"), container.bundle("belfry-queue-paged"));
    for (Bundle queue : queues) {
      queue.stop();
    }
    // Returns only because the handler does: the commit waits for a queue.
    EventAdmin admin = container.service(EventAdmin.class);
    admin.sendEvent(new Event(PUBLISH, Map.of("channel", "orders", "payload", "first")));
    queues.get(1).start();
    admin.sendEvent(new Event(PUBLISH, Map.of("channel", "orders", "payload", "second")));
    assertThat(payloads(2)).containsExactly("first", "second");
  }

  private boolean isListeningToSuccessorOf(Belfry before) {
    try {
      return !before.equals(container.belfry()) && channelCount() == 2;
    } catch (RuntimeException reopening) {
      return false;
    }
  }

  private void configure(Object channels, int count) throws Exception {
    container.configure("dev.belfry.events", Map.of("channels", channels));
    awaitOrFail("the bridge's channels", () -> channelCount() == count);
  }

  private int channelCount() {
    return container.belfry().management().channels().rows().size();
  }

  private void send(String payload) {
    db.write(tx -> tx.publish("orders", payload));
  }

  private List<Object> payloads(int count) throws InterruptedException {
    List<Object> payloads = new ArrayList<>();
    while (payloads.size() < count) {
      Event event = events.poll(30, SECONDS);
      assertThat(event).as("what follows %s", payloads).isNotNull();
      payloads.add(event.getProperty("payload"));
    }
    return payloads;
  }
}
