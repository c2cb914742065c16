package dev.belfry.engine;

import static dev.belfry.testkit.support.Latches.awaitOrFail;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.api.Belfry;
import dev.belfry.api.ChannelPattern;
import dev.belfry.api.Health;
import dev.belfry.api.Listener;
import dev.belfry.api.Management;
import dev.belfry.api.Report;
import dev.belfry.api.Session;
import dev.belfry.api.StatusSource;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManagementTest extends EngineTestBase {
  @Test
  void componentIsListedUntilItsRegistrationCloses() {
    Management management = belfry.management();
    StatusSource relay = new StatusSource() {
      @Override
      public Health health() {
        return Health.degraded("unreachable");
      }

      @Override
      public Map<String, Object> status() {
        return Map.of("sent", 3L);
      }
    };
    StatusSource.Registration first = management.addStatus("relay", relay);
    assertThat(management.status().rows())
        .contains(List.of("relay", "degraded: unreachable"), List.of("relay_sent", 3L));
    assertThat(management.health().rows())
        .containsExactly(List.of("engine", "up", ""), List.of("relay", "degraded", "unreachable"));
    assertThatThrownBy(() -> management.addStatus("relay", relay)).hasMessageContaining("already");
    assertThatThrownBy(() -> management.addStatus("a b", relay)).hasMessageContaining("a-z");

    first.close();
    assertThat(management.health().rows()).hasSize(1);
    management.addStatus("relay", relay);
    first.close();
    assertThat(management.health().rows()).hasSize(2);
  }

  @Test
  void componentThatThrowsIsDegraded() {
    belfry.management().addStatus("broken", () -> {
      throw new IllegalStateException("secret");
    });
    assertThat(belfry.management().health().rows())
        .contains(List.of("broken", "degraded", "it failed to report"));
  }

  @Test
  void slowestListenersComeFirstWithTheirLabels() {
    db.listen("quiet");
    Session slow = db.openSession();
    slow.setLabel("billing");
    slow.write(tx -> tx.listen("orders"));
    db.write(tx -> tx.publish("orders", "1"));
    Report report = belfry.management().slowestListeners(1);
    assertThat(report.rows()).hasSize(1);
    assertThat(report.get(0, "session")).isEqualTo(slow.id());
    assertThat(report.get(0, "label")).isEqualTo("billing");
    assertThat(report.get(0, "database")).isEqualTo("belfry");
    assertThat(report.get(0, "lag_bytes")).isEqualTo(24L);
  }

  @Test
  void trafficIsCountedByChannelAndOutlastsOneOffNames() {
    db.listen("b", "quiet");
    db.listen(ChannelPattern.of("quiet%"));
    db.write(tx -> List.of("a1", "b1", "b2", "a2", "b3")
        .forEach(text -> tx.publish(text.substring(0, 1), text)));
    assertThat(belfry.management().busiestChannels(9).rows())
        .containsExactly(
            List.of("belfry", "b", 1, 3L, 60L, false),
            List.of("belfry", "a", 0, 2L, 40L, false),
            List.of("belfry", "quiet", 1, 0L, 0L, false),
            List.of("belfry", "quiet%", 1, 0L, 0L, true));

    for (int i = 0; i < 2000; i++) {
      int round = i;
      db.write(tx -> {
        tx.publish("b", "");
        for (int j = 0; j < 10; j++) {
          tx.publish("reply-" + round + "-" + j, "");
        }
      });
    }
    Report busiest = belfry.management().busiestChannels(100_000);
    assertThat(busiest.get(0, "notifications")).isEqualTo(2003L);
    assertThat(busiest.rows()).hasSizeLessThanOrEqualTo(2050);
  }

  @Test
  void commitsAreTimedByKindAndReadsHitTheCache() {
    restart();
    insert(1);
    db.write(tx -> tx.publish("a", ""));
    assertThat(belfry.management().commitLatency().rows())
        .filteredOn(row -> row.get(1) == null)
        .extracting(row -> row.get(0) + " " + row.get(2))
        .containsExactly("rows 1", "notify 1");
    long before = statistic("cache_hits");
    committedIds();
    assertThat(statistic("cache_hits")).isGreaterThan(before);
  }

  @Test
  void internalDatabaseOpensButIsNotListed() {
    belfry.createDatabase("belfry.system");
    assertThat(belfry.databases()).containsExactly("belfry");
    assertThat(belfry.database("belfry.system").name()).isEqualTo("belfry.system");
  }

  @Test
  void embeddedEngineHasBeansWhileItIsOpen(@TempDir Path folder) throws Exception {
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    String directory = ",directory=" + ObjectName.quote(folder.toString());
    ObjectName engine = new ObjectName("dev.belfry:type=Engine" + directory);
    ObjectName notify = new ObjectName("dev.belfry:type=Notify" + directory);
    try (Belfry embedded = Belfry.open(folder)) {
      awaitOrFail("the beans", () -> server.isRegistered(notify));
      Listener listener = embedded.database("belfry").listen("a");
      embedded.database("belfry").write(tx -> tx.publish("a", "1"));
      for (ObjectName name : List.of(engine, notify)) {
        for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
          assertThat(server.getAttribute(name, attribute.getName()).getClass().getName())
              .isEqualTo(attribute.getType());
        }
      }
      assertThat(server.getAttribute(engine, "Health")).isEqualTo("up");
      assertThat(server.getAttribute(notify, "Notifications")).isEqualTo(1L);
      assertThat(
              ((CompositeData[]) server.getAttribute(notify, "SlowestListeners"))[0].get("session"))
          .isEqualTo(listener.sessionId());
      server.invoke(engine, "usePlugin", new Object[] {"queue", "memory"}, null);
      assertThat(server.getAttribute(notify, "Queue")).isEqualTo("memory");
      assertThatThrownBy(
              () -> server.invoke(engine, "usePlugin", new Object[] {"queue", "x"}, null))
          .rootCause()
          .isInstanceOf(IllegalStateException.class);
    }
    assertThat(server.isRegistered(engine)).isFalse();
  }
}
