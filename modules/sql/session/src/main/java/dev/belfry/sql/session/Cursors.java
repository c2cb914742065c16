package dev.belfry.sql.session;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.Row;
import dev.belfry.api.Table;
import dev.belfry.sql.catalog.Introspection;
import dev.belfry.sql.executor.Outcome;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.state.TransactionBlock;
import dev.belfry.sql.syntax.Scrolling;
import dev.belfry.sql.syntax.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The cursors that DECLARE has opened, which share their names with a gateway's portals. One ends
 * with the work that declared it, unless it is declared WITH HOLD and that work commits.
 */
final class Cursors implements TransactionBlock.Observer {
  private static final int MAX_CURSORS = 10_000;

  /** The heap that a cursor takes besides its plan, its values and its rows. */
  private static final int OWN_BYTES = 2048;

  private record Declared(Statement.Declare syntax, Query query, SqlCursor cursor, long moment) {}

  private final SessionContext context;
  private final Map<String, Declared> byName = new HashMap<>();

  /** Those of the open transaction, oldest first. */
  private final List<Declared> uncommitted = new ArrayList<>(0);

  private long unnamed;

  Cursors(SessionContext context) {
    this.context = context;
  }

  /** {@code start} starts {@code query}, which thereby fixes what the cursor sees. */
  void declare(Statement.Declare syntax, Query query, long valueBytes, Supplier<Execution> start) {
    if (queryOf(syntax.name()).isPresent()) {
      throw SqlError.DUPLICATE_CURSOR.because(
          "there is a cursor " + quote(syntax.name()) + " already");
    }
    if (byName.size() == MAX_CURSORS) {
      throw SqlError.LIMIT_EXCEEDED.because(
          "a session has at most " + MAX_CURSORS + " cursors. Close some first.");
    }
    Frame store = new Frame(context, Frame.NO_ROW);
    SqlCursor cursor;
    try {
      store.newReservation("a cursor").grow(OWN_BYTES + query.heapBytes() + valueBytes);
      if (!syntax.hold() && syntax.scrolling() != Scrolling.NEVER) {
        store.openView(List.of()); // through which the stored rows among those kept are read back
      }
      CursorRows rows = new CursorRows(new OpenRun(start.get()), syntax.scrolling(), store);
      cursor = new SqlCursor(syntax.name(), rows);
    } catch (RuntimeException e) {
      store.close();
      throw e;
    }
    Declared declared = new Declared(syntax, query, cursor, context.block.moment());
    byName.put(syntax.name(), declared);
    uncommitted.add(declared);
    cursor.suspend();
  }

  /** The query of a cursor or a portal. */
  Optional<Query> queryOf(String name) {
    Declared declared = byName.get(name);
    return declared == null ? context.named.portal(name) : Optional.of(declared.query);
  }

  List<Introspection.OpenCursor> describe() {
    return byName.values().stream()
        .map(one -> new Introspection.OpenCursor(
            one.syntax.name(),
            one.query.statement.text(),
            one.query.created,
            one.syntax.hold(),
            one.syntax.binary(),
            one.syntax.scrolling() != Scrolling.NEVER))
        .toList();
  }

  /** A name for a routine's cursor that has none. */
  String freeName() {
    String name;
    do {
      name = "<unnamed portal " + ++unnamed + ">";
    } while (queryOf(name).isPresent());
    return name;
  }

  boolean isDeclared(String name) {
    return byName.containsKey(name);
  }

  boolean isBinary(String name) {
    Declared declared = byName.get(name);
    return declared != null && declared.syntax.binary();
  }

  Execution fetch(Statement.Fetch fetch) {
    SqlCursor cursor = find(fetch.name());
    Frame frame = new Frame(context, Frame.NO_ROW);
    frame.onClose(cursor::suspend);
    try {
      Outcome outcome = fetch.returnsRows()
          ? Outcome.counting(fetch.command(), cursor.fetch(fetch.movement()))
          : Outcome.of(fetch.command() + " " + cursor.move(fetch.movement()));
      return new Execution(
          outcome, fetch.returnsRows() ? cursor.columns() : List.of(), frame, List.of());
    } catch (RuntimeException e) {
      frame.close();
      throw e;
    }
  }

  Row currentRow(String name, Table table) {
    Declared declared = byName.get(name);
    if (declared == null && queryOf(name).isEmpty()) {
      throw unknown(name);
    }
    if (declared == null || declared.syntax.hold()) {
      throw SqlError.BAD_CURSOR_STATE.because(
          "rows are changed only through a cursor that was declared without HOLD, unlike "
              + quote(name));
    }
    return declared.cursor.currentRow(table, context.transaction());
  }

  /** False if DECLARE has opened none of that name. */
  boolean close(String name) {
    Declared declared = byName.get(name);
    if (declared != null) {
      uncommitted.removeIf(other -> other.cursor == declared.cursor);
      end(declared);
    }
    return declared != null;
  }

  void closeAll() {
    uncommitted.clear();
    List.copyOf(byName.values()).forEach(this::end);
  }

  /** Whether a commit has queries to finish first. */
  boolean delayCommit() {
    return !uncommitted.isEmpty() && uncommitted.stream().anyMatch(one -> one.syntax.hold());
  }

  @Override
  public void committing() {
    if (delayCommit()) {
      context.withinStatement(() -> {
        uncommitted.stream().filter(Cursors::outlivesCommit).forEach(one -> one.cursor.hold());
        return this;
      });
    }
  }

  @Override
  public void committed() {
    if (!uncommitted.isEmpty()) {
      uncommitted.removeIf(Cursors::outlivesCommit);
      undone(0);
    }
  }

  @Override
  public void undone(long moment) {
    while (!uncommitted.isEmpty() && uncommitted.get(uncommitted.size() - 1).moment >= moment) {
      end(uncommitted.remove(uncommitted.size() - 1));
    }
  }

  private static boolean outlivesCommit(Declared declared) {
    return declared.syntax.hold() && !declared.cursor.hasFailed();
  }

  private SqlCursor find(String name) {
    Declared declared = byName.get(name);
    if (declared != null) {
      return declared.cursor;
    }
    Query query = context.named.portal(name).orElseThrow(() -> unknown(name));
    if (!query.returnsRows()) {
      throw SqlError.WRONG_STATE.because("portal " + quote(name) + " has no rows to fetch");
    }
    Result result = context.named.startPortal(name).orElse(null);
    context.beginStatement(); // the portal's own clock has stopped
    OpenRun run = result == null ? new OpenRun(Execution.of(Outcome.of(""), query)) : result.run;
    return new SqlCursor(
        name, new CursorRows(run, Scrolling.NEVER, new Frame(context, Frame.NO_ROW)));
  }

  static RuntimeException unknown(String name) {
    return SqlError.UNKNOWN_PORTAL.because("there is no cursor " + quote(name));
  }

  private void end(Declared declared) {
    byName.remove(declared.syntax.name());
    declared.cursor.close();
  }
}
