package dev.belfry.hostcheck;

import dev.belfry.api.Aggregate;
import dev.belfry.api.Belfry;
import dev.belfry.api.Column;
import dev.belfry.api.Database;
import dev.belfry.api.Listener;
import dev.belfry.api.Management;
import dev.belfry.api.Notification;
import dev.belfry.api.Scan;
import dev.belfry.api.Table;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The application that every host runs: a commit, a swap of each slot, a notification, a scan. */
public final class HostCheck {
  private HostCheck() {}

  public static void main(String[] args) {
    try (Belfry belfry = Belfry.open(Path.of(System.getProperty("belfry.data")))) {
      run(belfry);
    }
  }

  static void run(Belfry belfry) {
    Column<Long> id = Column.int8("id");
    Table orders = Table.builder("orders").columns(id).primaryKey(id).build();
    Database db = belfry.database("belfry");
    db.createIfAbsent(orders);
    try (Listener listener = db.listen("orders")) {
      db.write(tx -> {
        for (long i = 1; i <= 2000; i++) {
          tx.insert(orders.row().set(id, i).build());
        }
        tx.publish("orders", "placed");
      });
      Management management = belfry.management();
      management.usePlugin("queue", "memory");
      management.usePlugin("registry", "direct");
      management.usePlugin("index", "memory");
      management.usePlugin("scan", "handoff");
      List<Notification> heard = listener.poll(Duration.ofSeconds(20));
      Number sum = db.read(tx -> tx.aggregate(Scan.of(orders).parallel(2), Aggregate.sum(id)));
      System.out.printf(
          "heard %s, summed %s, on %s%n",
          heard.stream().map(Notification::payload).toList(),
          sum,
          List.of("queue", "registry", "index", "scan").stream()
              .map(management::pluginInUse)
              .toList());
    }
  }
}
