package dev.belfry.integration;

import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.api.Belfry;
import dev.belfry.api.Channel;
import dev.belfry.api.Database;
import dev.belfry.api.Health;
import dev.belfry.api.Listener;
import dev.belfry.api.Management;
import dev.belfry.api.NotificationHandler;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;

/** What a bundle gets from the engine: its own service, and channels for its handlers. */
class WhiteboardTest {
  private final BlockingQueue<String> heard = new LinkedBlockingQueue<>();
  private Container container;
  private Database db;

  @BeforeEach
  void start(@TempDir Path folder) throws Exception {
    container = new Container(folder);
    db = container.belfry().database("belfry");
  }

  @AfterEach
  void stop() throws Exception {
    container.close();
  }

  @Test
  void bundleCannotCloseTheEngineAndLeavesNothingBehind() throws Exception {
    Bundle user = container.bundle("guava");
    BundleContext context = user.getBundleContext();
    Management management = container.belfry().management();
    Database own;
    Listener listener;
    try (Belfry belfry = context.getService(context.getServiceReference(Belfry.class))) {
      own = belfry.database("belfry");
      listener = own.listen("news");
      belfry.management().addStatus("mailer", Health::up);
    }
    try (Listener other = db.listen("news")) {
      assertThat(management.sessions().rows()).anyMatch(row -> row.contains("com.google.guava"));

      user.stop();

      assertThatThrownBy(() -> listener.drain(1)).hasMessageContaining("closed");
      assertThatThrownBy(own::openSession).hasMessage("com.google.guava has been stopped");
      assertThat(management.health().toString()).doesNotContain("mailer");
      assertThat(management.listeners().rows()).hasSize(1);
      send("still");
      assertThat(other.poll(Duration.ofSeconds(30))).hasSize(1);
    }
  }

  @Test
  void plainChannelPassesOverAFailureAndIsFollowedOnceItIsRetained() throws Exception {
    ServiceRegistration<?> handler = register(notification -> {
      if (notification.payload().equals("bad")) {
        throw new IOException("no");
      }
      if (notification.payload().equals("worse")) {
        throw new ServiceConfigurationError("no");
      }
      heard.add(notification.payload());
    });
    send("one", "bad", "worse", "two");
    db.createIfAbsent(Channel.of("news"));
    send("three");
    assertThat(next(3)).containsExactly("one", "two", "three");

    handler.unregister();
    send("four");
    register(notification -> heard.add(notification.payload()));
    assertThat(next(1)).containsExactly("four");
  }

  @Test
  void retainedNotificationIsOfferedAgainUntilItIsHandled() throws Exception {
    db.createIfAbsent(Channel.of("news"));
    send("one", "hard", "two");
    AtomicBoolean mended = new AtomicBoolean();
    register(notification -> {
      if (notification.payload().equals("hard") && !mended.get()) {
        Thread.currentThread().interrupt();
        throw new IOException("not yet");
      }
      heard.add(notification.payload());
    });
    Management management = container.belfry().management();
    awaitOrFail(
        "the failure", () -> management.health().toString().contains("a handler is failing"));

    mended.set(true);

    assertThat(next(3)).containsExactly("one", "hard", "two");
    assertThat(management.health().toString()).doesNotContain("degraded");
  }

  @Test
  void secondHandlerOfASubscriptionWaitsForTheFirstToLeave() throws Exception {
    db.createIfAbsent(Channel.of("news"));
    ServiceRegistration<?> first =
        register(notification -> heard.add("first " + notification.payload()));
    register(notification -> heard.add("second " + notification.payload()));
    send("one");
    assertThat(next(1)).containsExactly("first one");

    first.unregister();
    send("two");

    assertThat(next(1)).containsExactly("second two");
  }

  private ServiceRegistration<?> register(NotificationHandler handler) {
    return container
        .context()
        .registerService(
            NotificationHandler.class,
            handler,
            FrameworkUtil.asDictionary(Map.of("belfry.channel", "news")));
  }

  private void send(String... payloads) {
    db.write(tx -> List.of(payloads).forEach(payload -> tx.publish("news", payload)));
  }

  private List<String> next(int count) throws InterruptedException {
    List<String> payloads = new ArrayList<>();
    while (payloads.size() < count) {
      payloads.add(heard.poll(30, SECONDS));
    }
    return payloads;
  }
}
