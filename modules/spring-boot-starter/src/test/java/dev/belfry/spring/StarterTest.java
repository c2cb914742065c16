package dev.belfry.spring;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.api.Belfry;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.postgresql.PGNotification;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.actuate.health.Status;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronizationManager;

class StarterTest {
  private static final BlockingQueue<Object> HEARD = new LinkedBlockingQueue<>();

  @EnableAutoConfiguration
  static class Application {}

  static class Listeners {
    @Transactional
    @BelfryListener("${channel:Orders}")
    public void placed(long id) {
      HEARD.add(id + " " + TransactionSynchronizationManager.isActualTransactionActive());
    }

    @BelfryListener({"a", "b"})
    public void any(PGNotification notification) {
      HEARD.add(notification.getName());
    }
  }

  static class Malformed {
    @BelfryListener("a")
    void two(String first, String second) {}
  }

  @Test
  void listenersOutliveTheirFailuresAndTheirConnection() throws InterruptedException {
    try (ConfigurableApplicationContext context = start(Listeners.class)) {
      JdbcTemplate jdbc = context.getBean(JdbcTemplate.class);
      jdbc.execute("NOTIFY \"Orders\", 'no number'; NOTIFY \"Orders\", '7'; NOTIFY b");
      assertThat(HEARD.poll(30, SECONDS)).isEqualTo("7 true");
      assertThat(HEARD.poll(30, SECONDS)).isEqualTo("b");
      assertThat(context.getBean(HealthIndicator.class).health().getStatus()).isEqualTo(Status.UP);

      jdbc.execute(
          "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE query ~ '^LISTEN'");
      Object heard = null;
      while (heard == null) {
        context.getBean(Belfry.class).database("belfry").write(tx -> tx.publish("a", ""));
        heard = HEARD.poll(20, MILLISECONDS);
      }
      assertThat(heard).isEqualTo("a");
    }
  }

  @Test
  void malformedListenerStopsTheStart() {
    assertThatThrownBy(() -> start(Malformed.class))
        .rootCause()
        .hasMessageContaining("two(java.lang.String,java.lang.String) cannot be a listener");
  }

  private static ConfigurableApplicationContext start(Class<?> bean) {
    return new SpringApplicationBuilder(Application.class, bean)
        .properties("logging.level.root=off", "spring.main.banner-mode=off")
        .run();
  }
}
