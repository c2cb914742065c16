package dev.belfry.engine;

import static dev.belfry.engine.Fixtures.account;
import static dev.belfry.engine.Fixtures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Channel;
import dev.belfry.api.Isolation;
import dev.belfry.api.Listener;
import dev.belfry.api.Notification;
import dev.belfry.api.Session;
import dev.belfry.api.SqlState;
import dev.belfry.api.WriteTransaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Senders refill one buffer and readers share a few, yet what was published stays as it was. */
class BufferReuseTest extends ChannelTestBase {
  private static final String PLAIN = "plain";
  private static final String KEPT = "kept";

  @ParameterizedTest
  @ValueSource(strings = {"paged", "memory"})
  void payloadsOutliveTheSendersBufferWhateverEndsItsCommits(String queue) {
    restart("queue=" + queue);
    db.createIfAbsent(Channel.of(KEPT));
    Random random = new Random(1);
    List<String> sent = new ArrayList<>();
    try (Listener listener = db.listen(PLAIN, KEPT);
        Session sender = db.openSession()) {
      for (int id = 0; id < 300; id++) {
        List<String> staged = new ArrayList<>();
        WriteTransaction tx = sender.beginWrite(Isolation.READ_COMMITTED);
        for (int left = random.nextInt(3); left >= 0; left--) {
          String channel = random.nextInt(4) == 0 ? KEPT : PLAIN;
          String payload = (id + "." + left + " ").repeat(1 + random.nextInt(60));
          tx.publish(channel, payload);
          staged.add(describe(channel, payload));
        }
        if (random.nextBoolean()) {
          tx.insert(account(id));
        }
        int ending = random.nextInt(5);
        if (ending == 0) {
          tx.close();
          continue;
        }
        sent.addAll(staged);
        if (ending < 3) {
          tx.commit();
        } else {
          var unused = tx.commitAsync();
        }
      }
      sender.beginWrite(Isolation.READ_COMMITTED).close(); // waits for the last commit
      assertThat(describe(drain(listener))).isEqualTo(sent);
    }
    crashAndRestart();
    try (Listener replay = db.listenFrom(KEPT, 0)) {
      assertThat(describe(drain(replay)))
          .isEqualTo(sent.stream().filter(each -> each.startsWith(KEPT)).toList());
    }
  }

  @Test
  void aRefusedCommitLeavesNoTraceInTheNext() {
    restart("queue=memory", "memory_queue_size=256kB");
    try (Listener listener = db.listen(PLAIN);
        Session sender = db.openSession()) {
      sender.write(tx -> tx.forward(PLAIN, new byte[100], "elsewhere"));
      assertFails(
          SqlState.LIMIT_EXCEEDED,
          () -> sender.write(tx ->
              IntStream.range(0, 100).forEach(i -> tx.publish(PLAIN, i + "x".repeat(4000)))));
      sender.write(tx -> tx.forward(PLAIN, new byte[100], "elsewhere"));
      sender.write(tx -> tx.publish(PLAIN, "last"));
      List<Notification> heard = drain(listener);
      assertThat(heard)
          .extracting(each -> each.origin().isPresent())
          .containsExactly(true, true, false);
      assertThat(heard.get(2).payload()).isEqualTo("last");
    }
  }

  /** More readers than the pool has places, so that some share one. */
  @Test
  void readersAtDifferentPlacesOfTheQueueEachHearTheirOwn() throws Exception {
    List<String> payloads =
        IntStream.range(0, 2000).mapToObj(i -> (i + " ").repeat(50)).toList();
    List<Listener> listeners = IntStream.rangeClosed(
            0, 4 * Runtime.getRuntime().availableProcessors())
        .mapToObj(i -> db.listen(PLAIN))
        .toList();
    send(PLAIN, payloads.toArray(String[]::new));
    List<Future<List<String>>> readers = listeners.stream()
        .map(listener -> threads.submit(() -> hearInSmallBatches(listener)))
        .toList();
    for (Future<List<String>> reader : readers) {
      assertThat(resultOf(reader)).isEqualTo(payloads);
    }
  }

  private static List<String> hearInSmallBatches(Listener listener) {
    List<String> heard = new ArrayList<>();
    for (var batch = listener.drain(20); !batch.isEmpty(); batch = listener.drain(20)) {
      batch.forEach(each -> heard.add(each.payload()));
    }
    return heard;
  }

  private static List<String> describe(List<Notification> notifications) {
    return notifications.stream()
        .map(each -> describe(each.channel(), each.payload()))
        .toList();
  }

  private static String describe(String channel, String payload) {
    return channel + ": " + payload;
  }
}
