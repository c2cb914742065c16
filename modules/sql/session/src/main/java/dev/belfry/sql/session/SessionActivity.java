package dev.belfry.sql.session;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.Belfry;
import dev.belfry.api.Report;
import dev.belfry.sql.catalog.Introspection;
import dev.belfry.sql.state.TransactionBlock;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a session is doing, for others to read. They read its transaction's state and its settings
 * without a lock, and so may see those of a moment ago.
 */
final class SessionActivity {
  /** As much of a statement as PostgreSQL shows. */
  private static final int MAX_TEXT_CHARS = 1023;

  private static final Set<SessionActivity> ALL = Collections.newSetFromMap(
      new com.google.common.collect.MapMaker().weakKeys().makeMap());

  private record Started(String text, @Nullable Instant time) {}

  private final SessionContext context;
  private final Instant start = Instant.now().truncatedTo(java.time.temporal.ChronoUnit.MICROS);
  private volatile Started last = new Started("", null);

  private SessionActivity(SessionContext context) {
    this.context = context;
  }

  static SessionActivity of(SessionContext context) {
    SessionActivity activity = new SessionActivity(context);
    ALL.add(activity);
    return activity;
  }

  /** That of each open session of an engine. */
  static List<Introspection.Activity> in(Belfry belfry) {
    Report open = belfry.management().sessions();
    Map<Object, List<Integer>> blockers = new HashMap<>();
    for (int row = 0; row < open.rows().size(); row++) {
      blockers.put(
          requireNonNull(open.get(row, "session")),
          com.google.common.base.Splitter.on(',')
              .omitEmptyStrings()
              .splitToStream(String.valueOf(open.get(row, "waits_for")))
              .map(Integer::valueOf)
              .toList());
    }
    return ALL.stream()
        .filter(one -> one.context.belfry == belfry
            && blockers.containsKey(one.context.session().id()))
        .map(one -> one.describe(blockers.getOrDefault(one.context.session().id(), List.of())))
        .sorted(Comparator.comparingInt(Introspection.Activity::id))
        .toList();
  }

  void started(String text) {
    last = new Started(
        text.length() > MAX_TEXT_CHARS ? shortened(text) : text, context.statementStart());
  }

  private static String shortened(String text) {
    return text.substring(
        0, MAX_TEXT_CHARS - (Character.isHighSurrogate(text.charAt(MAX_TEXT_CHARS - 1)) ? 1 : 0));
  }

  private Introspection.Activity describe(List<Integer> blockers) {
    Started statement = last;
    TransactionBlock block = context.block;
    String resting = block.isFailed()
        ? "idle in transaction (aborted)"
        : block.isExplicit() ? "idle in transaction" : "idle";
    return new Introspection.Activity(
        context.session().id(),
        context.session().database().name(),
        context.settings.get("session_authorization"),
        context.settings.get("application_name"),
        context.isRunning() ? "active" : resting,
        statement.text,
        start,
        block.isOpen() ? block.start() : null,
        statement.time,
        blockers);
  }
}
