package dev.belfry.console.api;

import com.google.common.base.Splitter;
import dev.belfry.api.Management;
import dev.belfry.api.Report;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the Overview, Notify and Sessions pages poll. No answer grows with the sessions. */
final class Views {
  private static final int MAX_LISTENERS = 100;
  private static final int MAX_CHANNELS = 200;
  private static final int MAX_SESSIONS = 200;

  private Views() {}

  static Object overview(Call call) {
    Management management = call.management();
    Runtime jvm = Runtime.getRuntime();
    return Map.of(
        "millis", System.currentTimeMillis(),
        "status", management.status(),
        "health", management.health(),
        "queue", management.notifyStatus(),
        "latency", management.commitLatency(),
        "slowest", management.slowestListeners(1),
        "heap_bytes", jvm.totalMemory() - jvm.freeMemory(),
        "heap_limit_bytes", jvm.maxMemory());
  }

  static Object notifications(Call call) {
    Management management = call.management();
    String filter = call.optional("filter");
    // The queue is read first, so that no listener lies before the tail that is drawn.
    Report queue = management.notifyStatus();
    Report listeners =
        management.slowestListeners(filter.isEmpty() ? MAX_LISTENERS : Integer.MAX_VALUE);
    Predicate<List<@Nullable Object>> wanted =
        matching(listeners, filter, "label", "state", "database").or(hearing(management, filter));
    return Map.of(
        "millis",
        System.currentTimeMillis(),
        "queue",
        queue,
        "health",
        management.health(),
        "status",
        management.status(),
        "listeners",
        first(listeners, listeners.rows().stream().filter(wanted).toList(), MAX_LISTENERS));
  }

  /** Apart from the rest, since it visits every LISTEN and so is asked for less often. */
  static Object channels(Call call) {
    return Map.of(
        "millis",
        System.currentTimeMillis(),
        "channels",
        call.management().busiestChannels(MAX_CHANNELS));
  }

  /** Those who wait and those who block come first, then open transactions. */
  static Object sessions(Call call) {
    Report all = call.management().sessions();
    int id = all.columns().indexOf("session");
    int state = all.columns().indexOf("state");
    int waitsFor = all.columns().indexOf("waits_for");
    Set<String> involved = new HashSet<>();
    int waiting = 0;
    int busy = 0;
    for (List<@Nullable Object> row : all.rows()) {
      if ("waiting".equals(row.get(state))) {
        waiting++;
        involved.add(String.valueOf(row.get(id)));
        involved.addAll(Splitter.on(',').splitToList(String.valueOf(row.get(waitsFor))));
      } else if (!"idle".equals(row.get(state))) {
        busy++;
      }
    }
    List<List<@Nullable Object>> tangled = new ArrayList<>();
    List<List<@Nullable Object>> rest = new ArrayList<>();
    for (List<@Nullable Object> row : all.rows()) {
      (involved.contains(String.valueOf(row.get(id))) ? tangled : rest).add(row);
    }
    rest.sort(Comparator.comparing(row -> "idle".equals(row.get(state))));
    rest.addAll(0, tangled);
    rest.removeIf(
        matching(all, call.optional("filter"), "label", "state", "database").negate());
    // Blockers must be among those sent, for the waiters to hang from.
    tangled.sort(Comparator.comparing(row -> "waiting".equals(row.get(state))));
    return Map.of(
        "total", all.rows().size(),
        "waiting", waiting,
        "in_transaction", busy,
        "matching", rest.size(),
        "waits", first(all, tangled, MAX_SESSIONS),
        "sessions", first(all, rest, MAX_SESSIONS));
  }

  /** Passes the listeners of a channel with the filter in its name. Their rows name only a few. */
  private static Predicate<List<@Nullable Object>> hearing(Management management, String filter) {
    if (filter.isBlank()) {
      return row -> true;
    }
    Report all = management.listeners();
    Set<String> sessions = all.rows().stream()
        .filter(matching(all, filter, "channels"))
        .map(row -> String.valueOf(row.get(0)))
        .collect(Collectors.toSet());
    return row -> sessions.contains(String.valueOf(row.get(0)));
  }

  /** Passes a row whose session is the filter, or which has the filter in one of these columns. */
  private static Predicate<List<@Nullable Object>> matching(
      Report report, String filter, String... columns) {
    String part = filter.strip().toLowerCase(Locale.ROOT);
    int session = report.columns().indexOf("session");
    List<Integer> positions =
        List.of(columns).stream().map(report.columns()::indexOf).toList();
    return row -> part.isEmpty()
        || part.equals(String.valueOf(row.get(session)))
        || positions.stream()
            .anyMatch(i -> String.valueOf(row.get(i)).toLowerCase(Locale.ROOT).contains(part));
  }

  static Report first(Report shape, List<List<@Nullable Object>> rows, int max) {
    Report.Builder report = Report.builder(shape.columns().toArray(String[]::new));
    rows.stream().limit(max).forEach(row -> report.row(row.toArray()));
    return report.build();
  }
}
