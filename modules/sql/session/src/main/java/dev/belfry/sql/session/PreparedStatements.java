package dev.belfry.sql.session;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.Reservation;
import dev.belfry.api.Session;
import dev.belfry.sql.spi.error.SqlError;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The statements that PREPARE has named, which share their names with a gateway's. They outlast
 * their transaction, even one that is rolled back.
 */
final class PreparedStatements {
  private static final int MAX_STATEMENTS = 50_000;

  /** The heap that a statement takes besides its tree and its plan. */
  private static final int OWN_BYTES = 1024;

  private record Kept(Query query, long heapBytes) {}

  private final SessionContext context;
  private final Reservation memory;
  private final Map<String, Kept> byName = new HashMap<>();

  PreparedStatements(SessionContext context, Session session) {
    this.context = context;
    this.memory = session.reserve("the session's prepared statements");
  }

  void add(String name, Query query) {
    if (own(name).or(() -> context.named.statement(name)).isPresent()) {
      throw SqlError.DUPLICATE_STATEMENT.because(
          "there is a prepared statement " + quote(name) + " already");
    }
    if (byName.size() == MAX_STATEMENTS) {
      throw SqlError.LIMIT_EXCEEDED.because(
          "a session has at most " + MAX_STATEMENTS + " prepared statements. Deallocate some.");
    }
    Kept kept = new Kept(query, OWN_BYTES + query.heapBytes());
    memory.grow(kept.heapBytes);
    byName.put(name, kept);
  }

  Query get(String name) {
    return own(name).or(() -> context.named.statement(name)).orElseThrow(() -> unknown(name));
  }

  /** One that PREPARE has named. */
  Optional<Query> own(String name) {
    return Optional.ofNullable(byName.get(name)).map(Kept::query);
  }

  Set<String> names() {
    return byName.keySet();
  }

  /** False if PREPARE has named none so. */
  boolean remove(String name) {
    Kept removed = byName.remove(name);
    if (removed != null) {
      memory.shrink(removed.heapBytes);
    }
    return removed != null;
  }

  void clear() {
    byName.clear();
    memory.close();
  }

  static RuntimeException unknown(String name) {
    return SqlError.UNKNOWN_STATEMENT.because("there is no prepared statement " + quote(name));
  }
}
