package dev.belfry.sql.catalog;

import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.type.SqlType;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the system relations need to know of a session, beyond its transaction. For its thread. */
public interface Introspection {
  /** The context of every call. */
  interface Provider {
    Introspection introspection();
  }

  /** {@code source} is {@code default} or {@code session}. */
  record SettingState(
      String name,
      String value,
      String resetValue,
      String defaultValue,
      boolean isFixed,
      String source,
      String description) {}

  record NamedDatabase(long oid, String name) {}

  record Prepared(
      String name,
      String text,
      Instant time,
      List<SqlType> parameters,
      List<SqlType> results,
      boolean isFromSql) {}

  record OpenCursor(
      String name, String text, Instant time, boolean isHeld, boolean isBinary, boolean scrolls) {}

  /** What a session is doing, in the words of {@code pg_stat_activity}. */
  record Activity(
      int id,
      String database,
      String user,
      String application,
      String state,
      String query,
      Instant start,
      @Nullable Instant transactionStart,
      @Nullable Instant queryStart,
      List<Integer> blockers) {}

  static Introspection of(CallContext context) {
    return ((Provider) context).introspection();
  }

  /** Does work with every extension leased. */
  <T> T withCatalog(Function<StatementCatalog, T> work);

  /**
   * A stored expression as PostgreSQL would print it under the session's search path.
   *
   * @param ownerOid that of the relation, domain or trigger whose columns it names, or 0
   * @param assignedTo the type that its value is stored as, if it is
   */
  PrintedSql printExpression(StoredExpression stored, long ownerOid, @Nullable SqlType assignedTo);

  /** The same for the default of a routine's parameter. */
  PrintedSql printDefault(String text, SqlType type);

  /** Those of the database's own schemas. */
  List<Long> schemaOids();

  /** The same for a view's query, whose columns have these names. */
  PrintedSql printQuery(ViewDefinition view, List<String> columns);

  /** Whether a view's rows are simply those of one table. */
  boolean isWritableView(String schema, String name);

  Actor actor();

  /** The bytes of a database's tables and indexes. */
  long sizeOfDatabase(String name);

  List<SettingState> settings();

  List<NamedDatabase> databases();

  List<Prepared> preparedStatements();

  List<OpenCursor> cursors();

  /** The sessions of this engine that speak SQL. */
  List<Activity> activity();
}
