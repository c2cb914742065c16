package dev.belfry.pgwire.protocol;

import dev.belfry.api.Reservation;
import dev.belfry.pgwire.catalog.Catalog;
import dev.belfry.pgwire.catalog.CatalogQuery;
import dev.belfry.pgwire.message.Formats;
import dev.belfry.pgwire.message.Heading;
import dev.belfry.pgwire.message.Refusal;
import dev.belfry.pgwire.message.Replies.Signal;
import dev.belfry.pgwire.message.Request;
import dev.belfry.pgwire.message.WireType;
import dev.belfry.sql.session.NamedStatements;
import dev.belfry.sql.session.Query;
import dev.belfry.sql.session.SqlStatement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A connection's prepared statements and portals, by name. */
final class Statements implements NamedStatements {
  private static final int MAX_STATEMENTS = 50_000;
  private static final int MAX_PORTALS = 10_000;
  private static final String UNNAMED = "";

  /** The heap that a statement or portal takes, besides what grows with its text or values. */
  private static final int OWN_BYTES = 1024;

  private static final int COLUMN_BYTES = 256;

  private record Kept(Described described, long heapBytes) {}

  private final Turn turn;
  private final Reservation memory;
  private final Catalog catalog;
  private final Map<String, Kept> statements = new HashMap<>();
  private final Map<String, Portal> portals = new HashMap<>();

  /** The portal that is running, which its own CLOSE ALL or DISCARD ALL must leave alone. */
  private @Nullable Portal running;

  Statements(Turn turn, Catalog catalog) {
    this.turn = turn;
    this.catalog = catalog;
    this.memory = turn.sql.session().reserve("this connection's prepared statements and portals");
  }

  /** The catalog query that a text is, if any. */
  @Nullable
  Described recognise(String sql) {
    CatalogQuery query = Catalog.mayRecognise(sql)
        ? catalog.recognise(sql, turn.sql.textContext().zone())
        : null;
    if (query == null) {
      return null;
    }
    refuseIfFailed();
    return Described.of(query);
  }

  void parse(Request.Parse request) {
    String name = request.statement();
    if (name.isEmpty()) {
      deallocate(UNNAMED);
    } else if (statements.containsKey(name)) {
      throw Refusal.DUPLICATE_STATEMENT.because(statement(name) + " already exists");
    } else {
      checkRoom(statements, MAX_STATEMENTS, "prepared statements");
    }
    Described recognised = recognise(request.sql());
    Described described = recognised != null ? recognised : prepare(request);
    long heapBytes = heapBytes(described, request.sql()) + 2L * name.length();
    memory.grow(heapBytes);
    statements.put(name, new Kept(described, heapBytes));
    turn.out.signal(Signal.PARSE_COMPLETE);
  }

  private static long heapBytes(Described described, String sql) {
    List<Heading> headings = described.headings();
    long columns = described.parameters().size() + (headings == null ? 0 : headings.size());
    Query query = described.query();
    return OWN_BYTES
        + columns * COLUMN_BYTES
        + (query == null ? 2L * sql.length() : query.heapBytes());
  }

  private Described prepare(Request.Parse request) {
    List<SqlStatement> parsed = turn.sql.parse(request.sql());
    if (parsed.size() > 1) {
      throw Refusal.SYNTAX.because("cannot insert multiple commands into a prepared statement");
    }
    return parsed.isEmpty()
        ? Described.EMPTY
        : Described.of(
            turn.sql,
            parsed.get(0),
            request.typeOids().stream().map(WireType::declared).toList());
  }

  void bind(Request.Bind request) {
    Described prepared = findStatement(request.statement);
    if (request.portal.isEmpty()) {
      removePortal(UNNAMED);
    } else if (portals.containsKey(request.portal)) {
      throw Refusal.DUPLICATE_PORTAL.because(portal(request.portal) + " already exists");
    } else {
      checkRoom(portals, MAX_PORTALS, "portals");
    }
    List<Heading> headings = prepared.headings();
    if (headings != null) {
      request.resultFormats.checkFits(headings.size(), "result columns");
    }
    long heapBytes =
        OWN_BYTES + 2L * request.portal.length() + request.heapBytes(prepared.parameters());
    memory.grow(heapBytes);
    try {
      @Nullable Object[] values = request.values(prepared.parameters(), turn.sql.textContext());
      portals.put(
          request.portal, new Portal(turn, prepared, values, request.resultFormats, heapBytes));
    } catch (RuntimeException e) {
      memory.shrink(heapBytes);
      throw e;
    }
    turn.out.signal(Signal.BIND_COMPLETE);
  }

  void describe(Request.Target target) {
    Portal portal = target.isPortal() ? findPortal(target.name()) : null;
    Described prepared = portal != null ? portal.prepared : findStatement(target.name());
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
    return run(portal, true);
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
          closeAllPortals();
        }
      }
      return pause;
    };
  }

  void close(Request.Target target) {
    if (target.isPortal()) {
      removePortal(target.name());
    } else {
      deallocate(target.name());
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
      if (portals.values().remove(failed)) {
        memory.shrink(failed.heapBytes);
      }
      failed.close();
    }
  }

  // What SQL may do to them

  @Override
  public boolean deallocate(String name) {
    Kept removed = statements.remove(name);
    if (removed != null) {
      memory.shrink(removed.heapBytes());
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
    return portals.get(name) != running && removePortal(name);
  }

  @Override
  public void closeAllPortals() {
    if (!portals.isEmpty()) {
      for (Portal portal : portals.values()) {
        memory.shrink(portal.heapBytes);
        if (portal != running) {
          portal.close();
        }
      }
      portals.clear();
    }
  }

  private boolean removePortal(String name) {
    Portal portal = portals.remove(name);
    if (portal != null) {
      memory.shrink(portal.heapBytes);
      portal.close();
    }
    return portal != null;
  }

  private Described findStatement(String name) {
    Kept kept = statements.get(name);
    if (kept == null) {
      throw Refusal.UNKNOWN_STATEMENT.because(statement(name) + " does not exist");
    }
    return kept.described();
  }

  private Portal findPortal(String name) {
    Portal portal = portals.get(name);
    if (portal == null) {
      throw Refusal.UNKNOWN_PORTAL.because(portal(name) + " does not exist");
    }
    return portal;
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

  private static String statement(String name) {
    return name.isEmpty() ? "unnamed prepared statement" : "prepared statement \"" + name + "\"";
  }

  private static String portal(String name) {
    return "portal \"" + name + "\"";
  }
}
