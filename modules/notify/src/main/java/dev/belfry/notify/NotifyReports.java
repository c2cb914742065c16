package dev.belfry.notify;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Ordering;
import dev.belfry.api.ChannelPattern;
import dev.belfry.api.Report;
import dev.belfry.notify.Dispatcher.Extent;
import dev.belfry.spi.registry.Interest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The hub's management data. Only numbers are copied under the publish lock. */
final class NotifyReports {
  private record Place(Inbox inbox, long pos, long donePos, long lagBytes, String state) {}

  private record Channel(long databaseId, String name, boolean pattern) {}

  private static final class Load {
    int listeners;
    long notifications;
    long bytes;
  }

  private static final int NAMED_CHANNELS = 5;

  private NotifyReports() {}

  static Report slowestListeners(Dispatcher dispatcher, int limit) {
    Report.Builder report = Report.builder(
        "session",
        "database_id",
        "channels",
        "channel_count",
        "pos",
        "done_pos",
        "lag_bytes",
        "state");
    Comparator<Place> order = Comparator.<Place>comparingLong(place -> -place.lagBytes())
        .thenComparingInt(place -> place.inbox().session.id);
    for (Place place : Ordering.from(order).leastOf(places(dispatcher, limit), limit)) {
      Inbox inbox = place.inbox();
      report.row(
          inbox.session.id,
          inbox.databaseId(),
          channelsOf(inbox).limit(NAMED_CHANNELS).sorted().collect(joining(", ")),
          inbox.channels.size(),
          place.pos(),
          place.donePos(),
          place.lagBytes(),
          place.state());
    }
    return report.build();
  }

  static Report busiestChannels(Dispatcher dispatcher, int limit) {
    List<ChannelTraffic.Count> counts;
    List<Inbox> inboxes;
    synchronized (dispatcher) {
      counts = dispatcher.counters.traffic.counts();
      inboxes = new ArrayList<>(dispatcher.inboxes);
    }
    Map<Channel, Load> loads = new HashMap<>();
    for (ChannelTraffic.Count count : counts) {
      Load load = new Load();
      load.notifications = count.notifications();
      load.bytes = count.bytes();
      loads.put(new Channel(count.databaseId(), count.channel(), false), load);
    }
    for (Inbox inbox : inboxes) {
      for (Interest interest : inbox.channels.all()) {
        if (interest.isOn()) {
          Channel channel = new Channel(inbox.databaseId(), nameOf(interest), interest.isPrefix());
          loads.computeIfAbsent(channel, quiet -> new Load()).listeners++;
        }
      }
      for (String replayed : replayedBy(inbox)) {
        Channel channel = new Channel(inbox.databaseId(), replayed, false);
        loads.computeIfAbsent(channel, quiet -> new Load()).listeners++;
      }
    }
    Comparator<Map.Entry<Channel, Load>> order = Comparator.<Map.Entry<Channel, Load>>comparingLong(
            entry -> -entry.getValue().notifications)
        .thenComparingInt(entry -> -entry.getValue().listeners)
        .thenComparing(entry -> entry.getKey().name());
    Report.Builder report =
        Report.builder("database_id", "channel", "listeners", "notifications", "bytes", "pattern");
    for (Map.Entry<Channel, Load> entry : Ordering.from(order).leastOf(loads.entrySet(), limit)) {
      Channel channel = entry.getKey();
      Load load = entry.getValue();
      report.row(
          channel.databaseId(),
          channel.name(),
          load.listeners,
          load.notifications,
          load.bytes,
          channel.pattern());
    }
    return report.build();
  }

  static Report listeners(Dispatcher dispatcher) {
    Report.Builder report = Report.builder(
        "session", "database_id", "channels", "pos", "done_pos", "lag_bytes", "state");
    List<Place> places = places(dispatcher, Integer.MAX_VALUE);
    places.sort(Comparator.comparingInt(place -> place.inbox().session.id));
    for (Place place : places) {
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

  static Report channels(Dispatcher dispatcher) {
    Map<Long, Map<String, Integer>> counts = new TreeMap<>();
    for (Place place : places(dispatcher, Integer.MAX_VALUE)) {
      Map<String, Integer> ofDatabase =
          counts.computeIfAbsent(place.inbox().databaseId(), id -> new TreeMap<>());
      place.inbox().channels.committed().forEach(name -> ofDatabase.merge(name, 1, Integer::sum));
    }
    Report.Builder report = Report.builder("database_id", "channel", "listeners");
    counts.forEach((databaseId, ofDatabase) ->
        ofDatabase.forEach((channel, count) -> report.row(databaseId, channel, count)));
    return report.build();
  }

  static Report status(Dispatcher dispatcher, String queueName, String registryName) {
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
    Extent extent = dispatcher.refreshTail();
    synchronized (dispatcher) {
      report.row(
          queueName,
          registryName,
          extent.head(),
          extent.tail(),
          extent.capacity(),
          extent.usage(),
          dispatcher.inboxes.stream().filter(inbox -> inbox.channels.size() > 0).count(),
          dispatcher.counters.commits,
          dispatcher.counters.notifications,
          dispatcher.roster.wakeups(),
          dispatcher.counters.needlessWakeups,
          dispatcher.roster.advancements(),
          dispatcher.roster.visits(),
          dispatcher.counters.droppedListeners);
    }
    return report.build();
  }

  /** Every listener that is behind, and some of the crowd that is not. */
  private static List<Place> places(Dispatcher dispatcher, int maxAtHead) {
    List<Place> places = new ArrayList<>();
    synchronized (dispatcher) {
      long head = dispatcher.roster.head();
      int atHead = 0;
      for (Inbox inbox : dispatcher.inboxes) {
        long donePos = inbox.isPositioned() ? inbox.donePos() : head;
        if ((donePos < head || atHead < maxAtHead) && inbox.channels.size() > 0) {
          long pos = inbox.isPositioned() ? inbox.pos() : head;
          places.add(new Place(inbox, pos, donePos, head - donePos, stateOf(inbox)));
          atHead += donePos < head ? 0 : 1;
        }
      }
    }
    return places;
  }

  private static Stream<String> channelsOf(Inbox inbox) {
    return Stream.concat(
        inbox.channels.all().stream().filter(Interest::isOn).map(NotifyReports::nameOf),
        replayedBy(inbox).stream());
  }

  private static Collection<String> replayedBy(Inbox inbox) {
    Replays replays = inbox.channels.replays();
    return replays == null ? List.of() : replays.channels();
  }

  private static String nameOf(Interest interest) {
    return interest.isPrefix()
        ? ChannelPattern.startingWith(interest.channel()).toString()
        : interest.channel();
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
