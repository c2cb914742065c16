package dev.belfry.console.api;

import dev.belfry.api.Bookmark;
import dev.belfry.api.Channel;
import dev.belfry.api.Report;
import dev.belfry.api.Retention;
import dev.belfry.api.Session;
import dev.belfry.api.WriteTransaction;
import dev.belfry.console.http.Refusal;
import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.function.Consumer;

/** A database's retained channels and feeds, with their named subscriptions. */
final class RetainedChannels {
  private static final int MAX_ROWS = 200;

  private RetainedChannels() {}

  static Object list(Call call) {
    return call.database().read(tx -> {
      Report channels = tx.describeChannels();
      Report bookmarks = tx.describeBookmarks();
      int behind = bookmarks.columns().indexOf("behind");
      return Map.of(
          "total", channels.rows().size(),
          "channels", Views.first(channels, channels.rows(), MAX_ROWS),
          "subscriptions",
              Views.first(
                  bookmarks,
                  bookmarks.rows().stream()
                      .sorted(Comparator.comparingLong(
                          row -> row.get(behind) instanceof Number lag ? -lag.longValue() : 1))
                      .toList(),
                  MAX_ROWS));
    });
  }

  static Object create(Call call) {
    String name = call.text("channel");
    String table = call.optional("table");
    String retention = call.optional("retention");
    return write(call, tx -> {
      Channel channel = table.isEmpty() ? Channel.of(name) : Channel.feed(name, tx.table(table));
      tx.create(retention.isBlank() ? channel : channel.retain(Retention.parse(retention)));
    });
  }

  static Object drop(Call call) {
    String name = call.text("channel");
    return write(
        call,
        tx -> tx.drop(tx.findChannel(name)
            .orElseThrow(
                () -> new Refusal(404, "There is no retained channel \"" + name + "\"."))));
  }

  static Object dropSubscription(Call call) {
    Bookmark subscription = Bookmark.subscription(call.text("channel"), call.text("name"));
    return write(call, tx -> tx.removePosition(subscription));
  }

  /** These take locks, and a button must not wait for ever behind a forgotten transaction. */
  private static Object write(Call call, Consumer<WriteTransaction> work) {
    try (Session session = call.database().openSession()) {
      session.setLabel("console: " + call.login().user());
      session.setLockTimeout(Duration.ofSeconds(10));
      session.write(work);
    }
    return Map.of();
  }
}
