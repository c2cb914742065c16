package dev.belfry.protocol;

import com.google.common.collect.Sets;
import dev.belfry.api.Reservation;
import dev.belfry.protocol.message.Formats;
import dev.belfry.protocol.message.Heading;
import dev.belfry.protocol.message.Refusal;
import dev.belfry.protocol.message.Replies.Signal;
import dev.belfry.protocol.message.Request;
import dev.belfry.protocol.message.WireType;
import dev.belfry.sql.session.NamedStatements;
import dev.belfry.sql.session.Query;
import dev.belfry.sql.session.Result;
import dev.belfry.sql.session.SqlNames;
import dev.belfry.sql.session.SqlStatement;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A connection's prepared statements and portals, by name. */
final class Statements implements NamedStatements {
  private static final int MAX_STATEMENTS = 50_000;
  private static final int MAX_PORTALS = 10_000;
  private static final String UNNAMED = "";

  /** The heap that a statement or portal takes, besides what grows with its text or values. */
  private static final int OWN_BYTES = 1024;

  private static final int COLUMN_BYTES = 256;

  /** A prepared statement, which takes its heap while its name or any portal leads to it. */
  private static final class Kept {
    final Described described;
    final long heapBytes;
    int holders = 1;

    Kept(Described described, long heapBytes) {
      this.described = described;
      this.heapBytes = heapBytes;
    }
  }

  private record Bound(Portal portal, Kept statement, long heapBytes) {}

  private final Turn turn;
  private final SqlNames inSql;
  private final Reservation memory;

  private final Map<String, Kept> statements = new HashMap<>();
  private final Map<String, Bound> portals = new HashMap<>();

  /** The portal that is running, which its own CLOSE ALL or DISCARD ALL must leave alone. */
  private @Nullable Portal running;

  Statements(Turn turn) {
    this.turn = turn;
    this.inSql = turn.sql.names();

    this.memory = turn.sql.session().reserve("this connection's prepared statements and portals");
  }

  /** Returns what is left to do, if anything. So does {@link #bind}. */
  @Nullable
  Task parse(Request.Parse request) {
    String name = request.statement();
    if (name.isEmpty()) {
      deallocate(UNNAMED);
    } else if (statements.containsKey(name) || inSql.statement(name).isPresent()) {
      throw Refusal.DUPLICATE_STATEMENT.because(nameStatement(name) + " already exists");
    } else {
      checkRoom(statements, MAX_STATEMENTS, "prepared statements");
    }
    turn.countStatement();
    List<WireType> declared =
        request.typeOids().stream().map(WireType::declared).toList();
    Described known = name.isEmpty() ? Described.recall(turn, request.sql(), declared) : null;
    if (known != null) {
      keep(request, known);
      return null;
    }
    List<SqlStatement> parsed = turn.sql.parse(request.sql());
    if (parsed.size() > 1) {
      throw Refusal.SYNTAX.because("cannot insert multiple commands into a prepared statement");
    }
    if (parsed.isEmpty()) {
      keep(request, Described.EMPTY);
      return null;
    }

    return () -> {
      Described described = Described.of(turn, parsed.get(0), declared);
      if (described == null) {
        return Pause.THREAD;
      }
      keep(request, described);
      return null;
    };
  }

  private void keep(Request.Parse request, Described described) {
    String name = request.statement();
    long heapBytes = heapBytes(described, request.sql()) + 2L * name.length();
    memory.grow(heapBytes);
    statements.put(name, new Kept(described, heapBytes));
    turn.out.signal(Signal.PARSE_COMPLETE);
  }

  private static long heapBytes(Described described, String sql) {
    List<Heading> headings = described.headings();
    long columns = (long) described.parameters().size() + (headings == null ? 0 : headings.size());
    Query query = described.query();
    return OWN_BYTES
        + columns * COLUMN_BYTES
        + (query == null ? 2L * sql.length() : query.heapBytes());
  }

  @Nullable
  Task bind(Request.Bind request) {
    Kept statement = findStatement(request.statement);
    if (request.portal.isEmpty()) {
      removePortal(UNNAMED);
    } else if (portals.containsKey(request.portal)
        || inSql.cursor(request.portal).isPresent()) {
      throw Refusal.DUPLICATE_PORTAL.because(namePortal(request.portal) + " already exists");
    } else {
      checkRoom(portals, MAX_PORTALS, "portals");
    }
    List<Heading> headings = statement.described.headings();
    if (headings != null) {
      request.resultFormats.checkFits(headings.size(), "result columns");
    }
    return tryBind(request, statement)
        ? null
        : () -> tryBind(request, statement) ? null : Pause.THREAD;
  }

  /** False, with nothing done, if its values turn out too large for an event loop. */
  private boolean tryBind(Request.Bind request, Kept statement) {
    Described prepared = statement.described;
    long before = memory.bytes();
    @Nullable Object @Nullable [] values = null;
    try {
      memory.grow(
          OWN_BYTES + 2L * request.portal.length() + request.heapBytes(prepared.parameters()));
      values = request.values(prepared.parameters(), turn.sql.textContext(), moreBytes -> {
        memory.grow(moreBytes);
        return turn.mayBlock() || memory.bytes() - before <= Portal.SHORT_BYTES;
      });
    } finally {
      if (values == null) {
        memory.resize(before);
      }
    }
    if (values == null) {
      return false;
    }
    long heapBytes = memory.bytes() - before;
    Portal portal = new Portal(turn, prepared, values, request.resultFormats, heapBytes);
    portals.put(request.portal, new Bound(portal, statement, heapBytes));
    statement.holders++;
    turn.out.signal(Signal.BIND_COMPLETE);
    return true;
  }

  void describe(Request.Target target) {
    Portal portal = target.isPortal() ? findPortal(target.name()) : null;
    Described prepared = portal != null ? portal.prepared : findStatement(target.name()).described;
    if (portal == null) {
      turn.out.parameterDescription(prepared.parameters());
    }
    List<Heading> headings = prepared.headings();
    if (headings == null) {
      turn.out.signal(Signal.NO_DATA);
    } else {
      turn.out.rowDescription(headings, portal != null ? portal.formats : Formats.TEXT);
    }
  }

  Task execute(Request.Execute request) {
    Portal portal = findPortal(request.portal());
    if (portal.prepared.headings() != null) {
      refuseIfFailed();
    }
    portal.request(request.rowLimit());
    Task task = run(portal, true);
    return portals.containsKey(request.portal()) ? task : closingAfter(task, portal);
  }

  /** A declared cursor keeps its own place, so its portal serves for one message. */
  private static Task closingAfter(Task task, Portal portal) {
    return () -> {
      Pause pause = task.advance();
      if (pause == null) {
        portal.close();
      }
      return pause;
    };
  }

  /** Runs a portal as far as it was asked to. If that ends a block, the other portals go too. */
  Task run(Portal portal, boolean concluding) {
    boolean wasInBlock = turn.isInBlock();
    running = portal;
    return () -> {
      Pause pause = portal.run();
      if (pause == null) {
        running = null;
        if (concluding) {
          portal.conclude();
        }
        if (wasInBlock && !turn.isInBlock()) {
          turn.transactionEnded();
          closeAllPortals();
        }
      }
      return pause;
    };
  }

  void close(Request.Target target) {
    if (target.isPortal()) {
      removePortal(target.name());
      inSql.closeCursor(target.name());
    } else {
      deallocate(target.name());
      inSql.deallocate(target.name());
    }
    turn.out.signal(Signal.CLOSE_COMPLETE);
  }

  /** A simple query takes the unnamed statement's and portal's place. */
  void dropUnnamed() {
    deallocate(UNNAMED);
    removePortal(UNNAMED);
  }

  /** Ends the portal that was running, for good. */
  void abandonRunning() {
    Portal failed = running;
    running = null;
    if (failed != null) {
      for (Iterator<Bound> all = portals.values().iterator(); all.hasNext(); ) {
        Bound bound = all.next();
        if (bound.portal() == failed) {
          all.remove();
          release(bound);
        }
      }
      failed.close();
    }
  }

  // What SQL may do to them

  @Override
  public Optional<Query> statement(String name) {
    return Optional.ofNullable(statements.get(name)).map(kept -> kept.described.query());
  }

  @Override
  public Set<String> statementNames() {
    return Sets.difference(statements.keySet(), Set.of(UNNAMED));
  }

  @Override
  public Optional<Query> portal(String name) {
    return idlePortal(name).map(portal -> portal.prepared.query());
  }

  @Override
  public Optional<Result> startPortal(String name) {
    return idlePortal(name).map(Portal::suspendedResult);
  }

  @Override
  public boolean deallocate(String name) {
    Kept removed = statements.remove(name);
    if (removed != null) {
      release(removed);
    }
    return removed != null;
  }

  @Override
  public void deallocateAll() {
    List.copyOf(statements.keySet()).stream()
        .filter(name -> !name.isEmpty())
        .forEach(this::deallocate);
  }

  @Override
  public boolean closePortal(String name) {
    Bound bound = portals.get(name);
    return bound != null && bound.portal() != running && removePortal(name);
  }

  @Override
  public void closeAllPortals() {
    if (!portals.isEmpty()) {
      for (Bound bound : portals.values()) {
        release(bound);
        if (bound.portal() != running) {
          bound.portal().close();
        }
      }
      portals.clear();
    }
  }

  private Optional<Portal> idlePortal(String name) {
    return Optional.ofNullable(portals.get(name))
        .map(Bound::portal)
        .filter(portal -> portal != running);
  }

  private boolean removePortal(String name) {
    Bound bound = portals.remove(name);
    if (bound != null) {
      release(bound);
      bound.portal().close();
    }
    return bound != null;
  }

  private void release(Bound bound) {
    memory.shrink(bound.heapBytes());
    release(bound.statement());
  }

  private void release(Kept statement) {
    if (--statement.holders == 0) {
      memory.shrink(statement.heapBytes);
    }
  }

  private Kept findStatement(String name) {
    Kept kept = statements.get(name);
    if (kept != null) {
      return kept;
    }
    Query query = inSql
        .statement(name)
        .orElseThrow(
            () -> Refusal.UNKNOWN_STATEMENT.because(nameStatement(name) + " does not exist"));
    return new Kept(Described.of(query, List.of()), 0);
  }

  private Portal findPortal(String name) {
    Bound bound = portals.get(name);
    if (bound != null) {
      return bound.portal();
    }
    Query rest = inSql
        .cursor(name)
        .orElseThrow(() -> Refusal.UNKNOWN_PORTAL.because(namePortal(name) + " does not exist"));
    Described described = Described.of(rest, List.of());
    return new Portal(turn, described, new Object[0], described.ownFormats(), 0);
  }

  private void refuseIfFailed() {
    if (turn.status() == 'E') {
      throw Refusal.FAILED_TRANSACTION.because(
          "current transaction is aborted, commands ignored until end of transaction block");
    }
  }

  private static void checkRoom(Map<String, ?> named, int limit, String noun) {
    if (named.size() - (named.containsKey(UNNAMED) ? 1 : 0) >= limit) {
      throw Refusal.LIMIT_EXCEEDED.because(
          "a connection has at most %d %s. Close some first.".formatted(limit, noun));
    }
  }

  private static String nameStatement(String name) {
    return name.isEmpty() ? "unnamed prepared statement" : "prepared statement \"" + name + "\"";
  }

  private static String namePortal(String name) {
    return "portal \"" + name + "\"";
  }
}
