package dev.belfry.engine;

import static dev.belfry.engine.Fixtures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.ChannelPattern;
import dev.belfry.api.Listener;
import dev.belfry.api.Savepoint;
import dev.belfry.api.Session;
import dev.belfry.api.SqlState;
import dev.belfry.api.WriteTransaction;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** LISTEN LIKE. */
class PatternTest extends ChannelTestBase {
  private static final ChannelPattern ORDERS = ChannelPattern.of("orders.%");

  @ParameterizedTest
  @ValueSource(strings = {"channel", "direct", "database"})
  void deliversOnceWhateverMatchesAndSurvivesASwap(String registry) {
    Session session = db.openSession();
    Listener listener = session.listener();
    session.write(tx -> tx.listen("orders.eu"));
    send("orders.us", "before");
    session.write(tx -> {
      tx.listen(ORDERS);
      tx.listen(ChannelPattern.of("orders.e%"));
      Savepoint point = tx.savepoint();
      tx.listen(ChannelPattern.of("%"));
      point.rollback();
    });
    belfry.management().usePlugin("registry", registry);
    List.of("orders.eu", "orders", "orders.", "Orders.eu", "orders.us")
        .forEach(name -> send(name, name));
    belfry.createDatabase("other").write(tx -> tx.publish("orders.eu", "elsewhere"));
    assertThat(heard(listener)).containsExactly("orders.eu", "orders.", "orders.us");
    assertThat(listener.channels()).containsExactly("orders.%", "orders.e%", "orders.eu");

    List.of("orders.us", "orders.eu").forEach(name -> send(name, name));
    session.write(tx -> {
      tx.unlisten(ORDERS);
      tx.unlisten("orders.eu");
    });
    assertThat(heard(listener)).containsExactly("orders.eu");
    session.write(WriteTransaction::unlistenAll);
    send("orders.eu", "after");
    assertThat(heard(listener)).isEmpty();
  }

  @Test
  void aCommitVisitsOnlyTheListenersThatItConcerns() {
    IntStream.range(0, 500).forEach(i -> db.listen(ChannelPattern.of("tenant" + i + ".%")));
    Listener everything = db.listen(ChannelPattern.of("%"));
    Listener whole = db.listen(ChannelPattern.startingWith("x".repeat(63)));
    send("tenant7.orders", "a");
    send("x".repeat(63), "b");
    assertThat(belfry.management().notifyStatus().get(0, "visits")).isEqualTo(4L);
    assertThat(heard(everything)).containsExactly("a", "b");
    assertThat(heard(whole)).containsExactly("b");
  }

  @Test
  void underscoresAndEscapedCharactersStandForThemselves() {
    ChannelPattern pattern = ChannelPattern.of("a_\\_\\%\\\\%");
    assertThat(pattern.prefix()).isEqualTo("a__%\\");
    assertThat(ChannelPattern.of(pattern.toString())).isEqualTo(pattern);
    assertThat(ChannelPattern.of("a_%").matches("ab")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "orders", "%.eu", "a%b%", "a%%", "a\\%", "a\\", "a\\b%", "a\0%"})
  void refusesWhatIsNoPrefix(String pattern) {
    assertThat(assertFails(SqlState.INVALID_PARAMETER, () -> ChannelPattern.of(pattern)))
        .hasMessageContaining('"' + pattern + '"');
  }
}
