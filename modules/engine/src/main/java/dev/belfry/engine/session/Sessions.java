package dev.belfry.engine.session;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Database;
import dev.belfry.api.Report;
import dev.belfry.api.Session;
import dev.belfry.api.SqlState;
import dev.belfry.engine.catalog.Catalog;
import dev.belfry.engine.catalog.Channels;
import dev.belfry.engine.catalog.DatabaseEntry;
import dev.belfry.engine.monitor.LatencyHistogram;
import dev.belfry.engine.transaction.TransactionResources;
import dev.belfry.notify.NotifyHub;
import dev.belfry.notify.PreparedNotify;
import dev.belfry.storage.commit.Proposer;
import dev.belfry.storage.commit.Storage;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The open sessions of an engine. Thread-safe. A session is entered here before it checks that it
 * may open, and whoever forbids opening looks here afterwards, so one of the two always gives way.
 * A closed session stays until its last commit has ended, so that neither its database nor the
 * engine goes before that.
 */
public final class Sessions {
  private static final int ID_RANGES = 2000;
  private static final int IDS_PER_RANGE = 1_000_000;

  /** Long enough for a client to be sent the outcome of a commit, before it is disconnected. */
  private static final Executor AFTER_OUTCOMES =
      CompletableFuture.delayedExecutor(250, MILLISECONDS);

  public final LatencyHistogram rowCommits = new LatencyHistogram();
  public final LatencyHistogram notifyCommits = new LatencyHistogram();

  final Belfry belfry;
  final TransactionResources resources;
  final NotifyHub hub;
  volatile SessionOptions defaults;

  /** The storage that serves, or else the one that served last, whose catalog is still true. */
  final Supplier<Storage> latest;

  /** Whether a commit publishes on a retained channel. */
  final Predicate<PreparedNotify> retained = this::isRetained;

  final DefinedNames definedNames;

  /** Null without a cluster. */
  final @Nullable Proposer proposer;

  private final Map<Integer, EngineSession> open = new ConcurrentHashMap<>();
  private final Set<Long> droppedDatabases = ConcurrentHashMap.newKeySet();
  private final AtomicInteger lastId = new AtomicInteger();
  private volatile boolean closed;

  public Sessions(
      Belfry belfry,
      TransactionResources resources,
      NotifyHub hub,
      SessionOptions defaults,
      Supplier<Storage> latest,
      @Nullable Proposer proposer) {
    this.proposer = proposer;
    if (proposer != null) { // so that a listener does not take another member's sender for itself
      lastId.set(ThreadLocalRandom.current().nextInt(1, ID_RANGES) * IDS_PER_RANGE);
    }
    this.belfry = belfry;
    this.latest = latest;
    this.definedNames = new DefinedNames(Catalog.of(latest.get()));
    this.resources = resources;
    this.hub = hub;
    this.defaults = defaults;
  }

  /** Changes what new sessions start with. */
  public void setDefaults(SessionOptions defaults) {
    this.defaults = defaults;
  }

  public Database handleOf(DatabaseEntry database, SessionGroup group) {
    return new EngineDatabase(this, database.id(), database.name(), group);
  }

  EngineSession open(EngineDatabase database, boolean singleUse) {
    EngineSession session;
    do {
      int id = lastId.incrementAndGet() & Integer.MAX_VALUE;
      session = new EngineSession(this, id, database, singleUse);
    } while (session.id() == 0 || open.putIfAbsent(session.id(), session) != null);
    if (database.group.closed) {
      session.close();
      throw new BelfryException(SqlState.CLOSED, database.group.label + " has been stopped");
    }
    if (closed || droppedDatabases.contains(database.id) || isDroppedByLeader(database.id)) {
      session.close();
      throw closed
          ? new BelfryException(SqlState.CLOSED, "Belfry is closed")
          : new BelfryException(
              SqlState.UNKNOWN_DATABASE,
              "database \"%s\" has been dropped".formatted(database.name()));
    }
    return session;
  }

  Channels channelsOf(long databaseId) {
    return Catalog.of(latest.get()).database(databaseId).channels();
  }

  private boolean isRetained(PreparedNotify commit) {
    return definedNames.mayHaveAny(commit.channels())
        && channelsOf(commit.databaseId()).retainsAny(commit.channels());
  }

  void remove(EngineSession session) {
    open.remove(session.id(), session);
  }

  public Optional<Session> find(int id) {
    return Optional.ofNullable(open.get(id));
  }

  public String labelOf(int id) {
    EngineSession session = open.get(id);
    return session == null ? "" : session.label();
  }

  public int count() {
    return open.size();
  }

  /** Runs {@code drop} while the database has no session, and lets none open unless it fails. */
  public void excluding(DatabaseEntry database, Runnable drop) {
    droppedDatabases.add(database.id());
    try {
      List<EngineSession> inside =
          open.values().stream().filter(s -> s.databaseId() == database.id()).toList();
      inside.forEach(EngineSession::awaitLastCommit);
      long users = inside.stream().filter(s -> !s.hasEnded()).count();
      if (users > 0) {
        throw new BelfryException(
            SqlState.IN_USE,
            "database \"%s\" has %d open sessions. Close them first."
                .formatted(database.name(), users));
      }
      drop.run();
    } catch (RuntimeException e) {
      droppedDatabases.remove(database.id());
      throw e;
    }
  }

  public Report report() {
    Report.Builder report =
        Report.builder("session", "database", "label", "state", "waits_for", "user");
    for (EngineSession session : open.values().stream()
        .sorted(Comparator.comparingInt(EngineSession::id))
        .toList()) {
      List<Integer> blockers = session.blockingSessions();
      String state = session.isInTransaction() ? "in transaction" : "idle";
      report.row(
          session.id(),
          session.database().name(),
          session.label(),
          blockers.isEmpty() ? state : "waiting",
          blockers.stream().map(String::valueOf).collect(joining(",")),
          session.login());
    }
    return report.build();
  }

  public Report advisoryLocks() {
    Report.Builder report = Report.builder("session", "database", "key", "is_pair", "is_shared");
    for (EngineSession session : open.values()) {
      session
          .heldAdvisoryLocks()
          .forEach(lock -> report.row(
              session.id(), session.database().name(), lock.key(), lock.isPair(), lock.isShared()));
    }
    return report.build();
  }

  /** Learns of the channels that other members have created. */
  public void noteChannelsOf(Catalog catalog) {
    definedNames.addAll(catalog);
  }

  /** Closes the sessions that rely on a leadership which is over. */
  public void endWithLeadership() {
    open.values().stream().filter(EngineSession::isWorking).forEach(EngineSession::endIfDeposed);
    AFTER_OUTCOMES.execute(() -> open.values().forEach(EngineSession::endIfDeposed));
  }

  /** Closes those whose database another member has dropped, which could not see them. */
  public void endInDroppedDatabases() {
    for (EngineSession session : open.values()) {
      if (isDroppedByLeader(session.databaseId())) {
        session.end("the cluster's leader has dropped database \"%s\""
            .formatted(session.database().name()));
      }
    }
  }

  private boolean isDroppedByLeader(long databaseId) {
    return proposer != null && Catalog.of(latest.get()).findDatabase(databaseId) == null;
  }

  /** Closes every session, since the data has skipped commits. Others may open at once. */
  public void endForCopy() {
    open.values()
        .forEach(session -> session.end("this member of the cluster had fallen so far behind that"
            + " its data was replaced. Notifications may have been missed"));
  }

  /** Closes a group's sessions, and lets it open no more. */
  public void close(SessionGroup group) {
    group.closed = true;
    List<EngineSession> members =
        open.values().stream().filter(session -> session.group().equals(group)).toList();
    members.forEach(EngineSession::beginClosing);
    members.forEach(EngineSession::close);
  }

  /** Closes every session. All are stopped first, so that none takes a lock that another frees. */
  public void close() {
    closed = true;
    open.values().forEach(EngineSession::beginClosing);
    open.values().forEach(EngineSession::close);
    open.values().forEach(EngineSession::awaitLastCommit);
  }
}
