package dev.belfry.compare.embedded;

import dev.belfry.api.Belfry;
import dev.belfry.api.Database;
import dev.belfry.api.Isolation;
import dev.belfry.api.Session;
import dev.belfry.api.Subscription;
import dev.belfry.api.WriteTransaction;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** A session that publishes, and a subscription. */
final class BelfryBus implements Bus {
  private static final String CHANNEL = "messages";

  private final ExecutorService thread = Executors.newSingleThreadExecutor();
  private final Belfry belfry;
  private final Session sender;
  private final Subscription subscription;
  private final int perCommit;

  BelfryBus(Path directory, int perCommit, Consumer<String> listener) {
    this.perCommit = perCommit;
    belfry = Belfry.open(directory);
    Database database = belfry.database("belfry");
    sender = database.openSession();
    subscription =
        database.subscribe(CHANNEL, thread, message -> listener.accept(message.payload()));
  }

  @Override
  public void send(List<String> payloads) {
    for (int first = 0; first < payloads.size(); first += perCommit) {
      try (WriteTransaction transaction = sender.beginWrite(Isolation.READ_COMMITTED)) {
        for (int i = first; i < Math.min(first + perCommit, payloads.size()); i++) {
          transaction.publish(CHANNEL, payloads.get(i));
        }
        transaction.commit();
      }
    }
  }

  @Override
  public void close() {
    subscription.close();
    belfry.close();
    thread.shutdown();
  }
}
