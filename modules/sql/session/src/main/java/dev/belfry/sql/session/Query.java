package dev.belfry.sql.session;

import static java.util.Objects.requireNonNull;

import dev.belfry.sql.extension.InstalledExtensions;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.Parser;
import dev.belfry.sql.syntax.Statement;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A prepared statement, for the session that prepared it. It is planned again when a table's
 * definition or the extensions change, and fails with {@code 0A000} if that changes the types of
 * its result. For its session's thread.
 */
public final class Query {
  final SqlStatement statement;
  final Instant created = Instant.now().truncatedTo(java.time.temporal.ChronoUnit.MICROS);
  private final List<SqlType> parameters;
  private final List<ResultColumn> columns;
  private final boolean returnsRows;
  private boolean binary;

  /** Whether its parameters stand for the literals of its text. */
  private boolean isFilled;

  /** The query within a DECLARE, a LISTEN or a CREATE TABLE AS. */
  private @Nullable Query body;

  /** Null if the statement has no plan, or if an extension that it used may have left. */
  private volatile @Nullable CompiledStatement compiled;

  private final InstalledExtensions.Cache cache = () -> compiled = null;

  Query(
      SqlStatement statement,
      List<SqlType> parameters,
      List<ResultColumn> columns,
      boolean returnsRows) {
    this.statement = statement;
    this.parameters = parameters.stream().map(DetachedType::of).toList();
    this.columns = columns.stream()
        .map(column ->
            new ResultColumn(column.name(), DetachedType.of(column.type()), column.modifier()))
        .toList();
    this.returnsRows = returnsRows;
  }

  private Query(SqlStatement statement, Query planned) {
    this.statement = statement;
    this.parameters = planned.parameters;
    this.columns = planned.columns;
    this.returnsRows = planned.returnsRows;
    this.compiled = planned.compiled;
    this.isFilled = true;
  }

  /** The same for one run, under a text that has literals in place of the parameters. */
  Query writtenAs(String text) {
    return new Query(statement.writtenAs(text), this);
  }

  /** A new plan. Literals are read again, since their columns may have other types by now. */
  CompiledStatement planAgain(SessionContext context) {
    SqlStatement source = isFilled
        ? new SqlStatement(
            Parser.parse(statement.text(), context.beginText()::grow).get(0), false)
        : statement;
    return requireNonNull(
        CompiledStatement.of(source, isFilled ? List.of() : parameters, context, true));
  }

  /** A statement without a result that runs {@code body}, and so has its parameters. */
  static Query around(SqlStatement statement, Query body) {
    return around(statement, body, List.of());
  }

  /** The same with a result of its own, unless there are no columns. */
  static Query around(SqlStatement statement, Query body, List<ResultColumn> columns) {
    Query query = new Query(statement, body.parameters, columns, !columns.isEmpty());
    query.body = body;
    return query;
  }

  /** A statement whose result is that of another. */
  static Query like(SqlStatement statement, List<SqlType> parameters, Query other, boolean binary) {
    Query query = new Query(statement, parameters, other.columns, other.returnsRows);
    query.binary = binary;
    return query;
  }

  /** The types of {@code $1}, {@code $2} and so on, which read the values to run it with. */
  public List<SqlType> parameters() {
    return parameters;
  }

  /** The columns, to describe. Values are printed by the types of {@link Result#columns}. */
  public List<ResultColumn> columns() {
    return columns;
  }

  /** Whether it has a result. One may have no columns. */
  public boolean returnsRows() {
    return returnsRows;
  }

  /** Whether it reads a BINARY cursor, whose rows are sent so unless the client chooses. */
  public boolean isBinary() {
    return binary;
  }

  /** Whether it touches few rows, calls nothing slow, and has a plan if it needs one. */
  public boolean isShort() {
    return StatementRunner.isShort(this);
  }

  /** Whether it commits or rolls back, which takes the longer the more the transaction has done. */
  public boolean endsWork() {
    return statement.syntax instanceof Statement.End
        || statement.syntax instanceof Statement.RollbackTo;
  }

  /** About how much heap it takes, for whoever keeps it past the next sync. */
  public long heapBytes() {
    CompiledStatement plan = body == null ? compiled : body.compiled;
    return statement.treeBytes() + (plan == null ? statement.planBytes() : plan.heapBytes());
  }

  /** About how much heap values for its parameters take. */
  long heapBytesOf(@Nullable Object[] values) {
    long bytes = 0;
    for (int i = 0; i < values.length; i++) {
      SqlType type = parameters.get(i);
      Object value = values[i];
      bytes += type.valueClass().isInstance(value) ? type.heapBytes(value) : 0;
    }
    return bytes;
  }

  /** The same statement without its plan, for whoever keeps it long and plans it otherwise. */
  Query unplanned() {
    return new Query(statement, parameters, columns, returnsRows);
  }

  Query body() {
    return requireNonNull(body);
  }

  /** Fails unless a client that was told of its columns can read these. */
  void checkResultIsStill(List<ResultColumn> current) {
    if (!oidsOf(current).equals(oidsOf(columns))) {
      throw SqlError.NOT_SUPPORTED.because(
          "cached plan must not change result type; prepare the statement again");
    }
  }

  private static List<Integer> oidsOf(List<ResultColumn> columns) {
    return columns.stream().map(column -> column.type().oid()).toList();
  }

  @Nullable
  CompiledStatement compiled() {
    return compiled;
  }

  /** A change of extensions either finds this watching, or is found by the check that follows. */
  void keep(CompiledStatement plan) {
    compiled = plan;
    if (!plan.dependencies().leases().isEmpty()) {
      InstalledExtensions.watch(cache);
      if (!plan.hasCurrentExtensions()) {
        cache.invalidate();
      }
    }
  }
}
