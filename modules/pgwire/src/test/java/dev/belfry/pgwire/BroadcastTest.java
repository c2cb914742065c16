package dev.belfry.pgwire;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Many listening connections; {@code -Dlisteners=5000 -Dtest.heap=512m} is the full size. */
class BroadcastTest {
  private static final int LISTENERS = Integer.getInteger("listeners", 300);
  private static final List<List<String>> SWAPS = List.of(
      List.of("queue", "memory"),
      List.of("registry", "direct"),
      List.of("index", "memory"),
      List.of("registry", "database"),
      List.of("queue", "paged"),
      List.of("registry", "channel"));
  private static final int SENT_PER_SWAP = 5;

  @Test
  void everyListenerHearsEverythingAcrossSwapsAndHoldsNoThread(@TempDir Path directory)
      throws Exception {
    List<Client> listeners = new ArrayList<>();
    try (Served served = new Served(directory, "gateway_threads=2");
        Client sender = served.client()) {
      int threadsBefore = Thread.activeCount();
      for (int i = 0; i < LISTENERS; i++) {
        listeners.add(served.client());
        listeners.get(i).query("LISTEN all_hands; LISTEN own_" + i);
      }
      assertThat(Thread.activeCount() - threadsBefore).isLessThan(20);

      int sent = 0;
      for (List<String> swap : SWAPS) {
        CompletableFuture<Void> swapping = CompletableFuture.runAsync(
            () -> served.belfry.management().usePlugin(swap.get(0), swap.get(1)));
        for (int i = 0; i < SENT_PER_SWAP; i++) {
          assertThat(sender.query("NOTIFY all_hands, '" + sent++ + "'")).contains("C NOTIFY");
        }
        swapping.get(60, SECONDS);
      }
      for (Client listener : listeners) {
        for (int i = 0; i < sent; i++) {
          assertThat(listener.read()).hasToString("A all_hands " + i);
        }
        assertThat(listener.query("")).containsExactly("I", "Z I");
      }
    } finally {
      for (Client listener : listeners) {
        listener.close();
      }
    }
  }
}
