package dev.belfry.console.web;

import static java.util.Map.entry;

import dev.belfry.api.Belfry;
import dev.belfry.api.Database;
import dev.belfry.api.Management;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Report;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** One scrape, in Prometheus's text format. A name that ends in {@code _total} is a counter's. */
final class Metrics {
  static final String TYPE = "text/plain;version=0.0.4";

  private static final int MAX_CHANNELS = 100;
  private static final int MAX_RETAINED = 1000;

  private record Family(String name, String help) {}

  private static final Map<String, Family> STATUS = Map.ofEntries(
      family("sessions", "sessions", "Open sessions."),
      family("commit_number", "commit_number", "The number of the newest logged commit."),
      family("commits", "commits_total", "Commits that were logged."),
      family("commit_groups", "commit_groups_total", "Groups of commits that shared a flush."),
      family("cluster_is_leader", "cluster_is_leader", "1 on the member that takes writes."),
      family(
          "cluster_lag",
          "cluster_lag_entries",
          "How far this follower, or a leader's slowest, is behind."),
      family("cluster_term", "cluster_term", "Rises with each election."),
      family("log_bytes", "log_bytes", "The size of the commit log."),
      family("checkpoints", "checkpoints_total", "Checkpoints written."),
      family("cache_bytes", "cache_bytes", "Memory that holds index pages."),
      family("cache_limit_bytes", "cache_limit_bytes", "The limit of the page cache."),
      family("cache_hits", "cache_hits_total", "Pages that were found in the cache."),
      family("cache_misses", "cache_misses_total", "Pages that had to be read."),
      family("cache_evictions", "cache_evictions_total", "Pages that left the cache."),
      family("file_bytes", "file_bytes", "The size of the trees' file."),
      family("free_bytes", "file_free_bytes", "Unused space in the trees' file."),
      family("pages_read", "pages_read_total", "Pages read from the trees' file."),
      family("pages_written", "pages_written_total", "Pages written to the trees' file."));

  private static final Map<String, Family> QUEUE = Map.ofEntries(
      family("head", "queue_written_bytes_total", "Bytes appended to the notification queue."),
      family("capacity", "queue_capacity_bytes", "The most that the queue holds."),
      family("usage", "queue_usage_ratio", "The share of the queue that is in use."),
      family("listeners", "listeners", "Sessions that listen."),
      family("commits", "notify_commits_total", "Commits that carried notifications."),
      family("notifications", "notifications_total", "Notifications committed."),
      family("wakeups", "wakeups_total", "Times that a listener was woken."),
      family("needless_wakeups", "needless_wakeups_total", "Wake-ups that found nothing."),
      family("direct_advancements", "direct_advancements_total", "Listeners moved on unwoken."),
      family("visits", "listener_visits_total", "Listeners that commits had to look at."),
      family("dropped_listeners", "dropped_listeners_total", "Listeners dropped as too slow."));

  /** The format wants each family's lines together. */
  private final Map<String, StringBuilder> families = new LinkedHashMap<>();

  private Metrics() {}

  static String of(Belfry belfry) {
    Management management = belfry.management();
    Metrics metrics = new Metrics();
    metrics.addHealth(management.health());
    metrics.addStatus(management.status());
    metrics.addQueue(management.notifyStatus(), management.slowestListeners(1));
    metrics.addChannels(management.busiestChannels(MAX_CHANNELS));
    metrics.addLatency(management.commitLatency());
    metrics.addPlugins(management.plugins());
    belfry.databases().forEach(name -> metrics.addRetained(belfry.database(name)));
    Runtime jvm = Runtime.getRuntime();
    metrics.add("heap_used_bytes", "The JVM's heap in use.", jvm.totalMemory() - jvm.freeMemory());
    metrics.add("heap_limit_bytes", "The limit of the JVM's heap.", jvm.maxMemory());
    return String.join("", metrics.families.values());
  }

  private void addHealth(Report health) {
    for (int row = 0; row < health.rows().size(); row++) {
      Object level = health.get(row, "health");
      add(
          "health",
          "A component's health: 0 is up, 1 degraded and 2 down.",
          "up".equals(level) ? 0 : "degraded".equals(level) ? 1 : 2,
          "component",
          health.get(row, "component"),
          "reason",
          health.get(row, "reason"));
    }
  }

  private void addStatus(Report status) {
    for (int row = 0; row < status.rows().size(); row++) {
      Object name = status.get(row, "name");
      Object value = status.get(row, "value");
      Object number = value instanceof Boolean flag ? Integer.valueOf(flag ? 1 : 0) : value;
      Family known = STATUS.get(String.valueOf(name));
      if (known != null) {
        add(known.name(), known.help(), number);
      } else {
        add(
            "status",
            "Other figures of belfry:status, which plugins and components supply.",
            number,
            "name",
            name);
      }
    }
  }

  private void addQueue(Report queue, Report slowest) {
    for (String column : queue.columns()) {
      Family known = QUEUE.get(column);
      if (known != null) {
        add(known.name(), known.help(), queue.get(0, column));
      }
    }
    add(
        "listener_max_lag_bytes",
        "How far the slowest listener is behind the head.",
        slowest.rows().isEmpty() ? Long.valueOf(0) : slowest.get(0, "lag_bytes"));
  }

  private void addChannels(Report channels) {
    for (int row = 0; row < channels.rows().size(); row++) {
      if (Boolean.TRUE.equals(channels.get(row, "pattern"))) {
        continue;
      }
      @Nullable
      Object[] labels = {
        "database", channels.get(row, "database"), "channel", channels.get(row, "channel")
      };
      add(
          "channel_notifications_total",
          "Notifications on one of the busiest channels.",
          channels.get(row, "notifications"),
          labels);
      add(
          "channel_bytes_total",
          "Queue bytes of one of the busiest channels.",
          channels.get(row, "bytes"),
          labels);
      add(
          "channel_listeners",
          "Listeners of one of the busiest channels.",
          channels.get(row, "listeners"),
          labels);
    }
  }

  private void addRetained(Database database) {
    if (database.channels().isEmpty()) {
      return;
    }
    try (ReadTransaction tx = database.beginRead()) {
      Report channels = tx.describeChannels();
      for (int row = 0; row < Math.min(MAX_RETAINED, channels.rows().size()); row++) {
        @Nullable
        Object[] labels = {"database", database.name(), "channel", channels.get(row, "channel")};
        add("retained_bytes", "What a retained channel keeps.", channels.get(row, "bytes"), labels);
        add(
            "retained_last_position",
            "A retained channel's newest position.",
            channels.get(row, "last_position"),
            labels);
      }
      Report bookmarks = tx.describeBookmarks();
      for (int row = 0; row < Math.min(MAX_RETAINED, bookmarks.rows().size()); row++) {
        @Nullable
        Object[] labels = {
          "database",
          database.name(),
          "channel",
          bookmarks.get(row, "channel"),
          "name",
          bookmarks.get(row, "name")
        };
        add(
            "subscription_behind",
            "Notifications that a subscription has not processed.",
            bookmarks.get(row, "behind"),
            labels);
        add(
            "subscription_lost",
            "Those of them that are no longer kept.",
            bookmarks.get(row, "lost"),
            labels);
      }
    }
  }

  private void addLatency(Report latency) {
    String name = "commit_duration_seconds";
    StringBuilder text = begin(name, "histogram", "The time to commit, sampled under load.");
    for (int row = 0; row < latency.rows().size(); row++) {
      Object kind = latency.get(row, "kind");
      Object bound = latency.get(row, "seconds");
      Object commits = latency.get(row, "commits");
      line(text, name + "_bucket", commits, "kind", kind, "le", bound == null ? "+Inf" : bound);
      if (bound == null) {
        line(text, name + "_sum", latency.get(row, "total_seconds"), "kind", kind);
        line(text, name + "_count", commits, "kind", kind);
      }
    }
  }

  private void addPlugins(Report plugins) {
    for (int row = 0; row < plugins.rows().size(); row++) {
      if (String.valueOf(plugins.get(row, "state")).matches("in use|handing over")) {
        add(
            "plugin_info",
            "The plugin that serves a slot.",
            1,
            "slot",
            plugins.get(row, "slot"),
            "plugin",
            plugins.get(row, "plugin"),
            "version",
            plugins.get(row, "version"));
      }
    }
  }

  /** Leaves out a value that is not a number. Labels are names and values in turn. */
  private void add(String name, String help, @Nullable Object value, @Nullable Object... labels) {
    if (value instanceof Number) {
      line(begin(name, name.endsWith("_total") ? "counter" : "gauge", help), name, value, labels);
    }
  }

  private StringBuilder begin(String name, String type, String help) {
    return families.computeIfAbsent(
        name,
        first -> new StringBuilder(
            "# HELP belfry_" + name + " " + help + "\n# TYPE belfry_" + name + " " + type + "\n"));
  }

  private static void line(
      StringBuilder text, String name, @Nullable Object value, @Nullable Object... labels) {
    StringJoiner pairs = new StringJoiner(",", "{", "}").setEmptyValue("");
    for (int i = 0; i < labels.length; i += 2) {
      String escaped = String.valueOf(labels[i + 1])
          .replace("\\", "\\\\")
          .replace("\"", "\\\"")
          .replace("\n", "\\n");
      pairs.add(labels[i] + "=\"" + escaped + "\"");
    }
    text.append("belfry_").append(name).append(pairs).append(' ').append(value).append('\n');
  }

  private static Map.Entry<String, Family> family(String source, String name, String help) {
    return entry(source, new Family(name, help));
  }
}
