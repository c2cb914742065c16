package dev.belfry.engine.notify;

import dev.belfry.api.Report;
import dev.belfry.engine.notify.Switchboard.Extent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The hub's management data. Only numbers are copied under the publish lock. */
final class NotifyReports {
  private record Place(Inbox inbox, long pos, long donePos, long lagBytes, String state) {}

  private NotifyReports() {}

  static Report listeners(Switchboard board) {
    Report.Builder report = Report.builder(
        "session", "database_id", "channels", "pos", "done_pos", "lag_bytes", "state");
    for (Place place : places(board)) {
      Inbox inbox = place.inbox();
      report.row(
          inbox.session.id,
          inbox.databaseId(),
          String.join(", ", inbox.channels.committed()),
          place.pos(),
          place.donePos(),
          place.lagBytes(),
          place.state());
    }
    return report.build();
  }

  static Report channels(Switchboard board) {
    Map<Long, Map<String, Integer>> counts = new TreeMap<>();
    for (Place place : places(board)) {
      Map<String, Integer> ofDatabase =
          counts.computeIfAbsent(place.inbox().databaseId(), id -> new TreeMap<>());
      place.inbox().channels.committed().forEach(name -> ofDatabase.merge(name, 1, Integer::sum));
    }
    Report.Builder report = Report.builder("database_id", "channel", "listeners");
    counts.forEach((databaseId, ofDatabase) ->
        ofDatabase.forEach((channel, count) -> report.row(databaseId, channel, count)));
    return report.build();
  }

  static Report status(Switchboard board, String queueName, String registryName) {
    Report.Builder report = Report.builder(
        "queue",
        "registry",
        "head",
        "tail",
        "capacity",
        "usage",
        "listeners",
        "commits",
        "notifications",
        "wakeups",
        "needless_wakeups",
        "direct_advancements",
        "visits",
        "dropped_listeners");
    Extent extent = board.refreshTail();
    synchronized (board) {
      report.row(
          queueName,
          registryName,
          extent.head(),
          extent.tail(),
          extent.capacity(),
          extent.usage(),
          board.inboxes.stream().filter(inbox -> inbox.channels.size() > 0).count(),
          board.counters.commits,
          board.counters.notifications,
          board.roster.wakeups(),
          board.counters.needlessWakeups,
          board.roster.advancements(),
          board.roster.visits(),
          board.counters.droppedListeners);
    }
    return report.build();
  }

  private static List<Place> places(Switchboard board) {
    List<Place> places = new ArrayList<>();
    synchronized (board) {
      long head = board.roster.head();
      for (Inbox inbox : board.inboxes) {
        if (inbox.channels.size() > 0) {
          long pos = inbox.isPositioned() ? inbox.pos() : head;
          long donePos = inbox.isPositioned() ? inbox.donePos() : head;
          places.add(new Place(inbox, pos, donePos, head - donePos, stateOf(inbox)));
        }
      }
    }
    places.sort(Comparator.comparingInt(place -> place.inbox().session.id));
    return places;
  }

  private static String stateOf(Inbox inbox) {
    if (inbox.session.isInTransaction()) {
      return "in transaction";
    }
    if (!inbox.isPositioned()) {
      return "implicit";
    }
    if (inbox.isWakeupPending()) {
      return "woken";
    }
    return inbox.isCaughtUp() ? "idle" : "reading";
  }
}
