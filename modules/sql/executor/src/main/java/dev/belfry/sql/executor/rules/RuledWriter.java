package dev.belfry.sql.executor.rules;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.util.Objects.requireNonNull;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Index;
import dev.belfry.api.Insertion;
import dev.belfry.api.Loader;
import dev.belfry.api.LockWait;
import dev.belfry.api.Row;
import dev.belfry.api.UncheckedWrites;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.spill.RowBuffer;
import dev.belfry.sql.executor.spill.RowSource;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import dev.belfry.sql.syntax.TriggerTiming;
import dev.belfry.sql.syntax.WriteKind;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes a table that has rules, and keeps the rows that its AFTER rules are to see. */
final class RuledWriter implements TableWriter {
  /** Which rules a row concerns, and the row before and after. */
  private static final List<SqlType> QUEUED = List.of(Types.BYTEA, Types.BYTEA, Types.BYTEA);

  private final CompiledRules rules;
  private final BitSet assigned;
  private final Map<WriteKind, StatementTriggers> statementTriggers;
  private final StatementRules statement;
  private final List<CompiledTrigger> beforeTriggers;
  private final Frame frame;
  private final UncheckedWrites engine;
  private @Nullable RowBuffer queued;

  RuledWriter(
      CompiledRules rules,
      BitSet assigned,
      Map<WriteKind, StatementTriggers> statementTriggers,
      StatementRules statement) {
    this.rules = rules;
    this.assigned = assigned;
    this.statementTriggers = statementTriggers;
    this.statement = statement;
    this.beforeTriggers = rules.triggers(TriggerTiming.BEFORE, true);
    this.frame = statement.frame().inner();
    this.engine = frame.transaction().unchecked();
  }

  @Override
  public @Nullable Row insert(Row row) {
    Row ready = prepared(null, row);
    return ready == null ? null : written(WriteKind.INSERT, null, engine.insert(ready));
  }

  @Override
  public @Nullable Insertion tryInsert(Row row, List<Index> arbiters, boolean locks) {
    Row ready = prepared(null, row);
    if (ready == null) {
      return null;
    }
    Insertion attempt =
        locks ? engine.insertOrLock(ready, arbiters) : engine.tryInsert(ready, arbiters);
    if (attempt.inserted()) {
      written(WriteKind.INSERT, null, attempt.row());
    }
    return attempt;
  }

  @Override
  public @Nullable Row update(Row locked, Row changed) {
    Row ready = prepared(locked, changed);
    if (ready == null) {
      return null;
    }

    Optional<Row> updated = engine.update(locked, old -> {
      if (!old.equals(locked)) {
        throw touched();
      }
      return ready;
    });
    return written(WriteKind.UPDATE, locked, updated.orElseThrow(this::touched));
  }

  @Override
  public boolean delete(Row locked) {
    RowEvent event = new RowEvent(WriteKind.DELETE, locked, null);
    for (CompiledTrigger trigger : beforeTriggers) {
      if (trigger.concerns(event, assigned, statement)
          && trigger.fireBefore(event, statement) == null) {
        return false;
      }
    }
    if (!beforeTriggers.isEmpty()
        && frame
            .transaction()
            .lock(locked, LockWait.WAIT)
            .filter(locked::equals)
            .isEmpty()) {
      throw touched();
    }
    engine.delete(locked);
    written(WriteKind.DELETE, locked, null);
    return true;
  }

  @Override
  public Loader load() {
    if (!rules.allowsLoad) {
      return new RuledLoader(rules.table, row -> insert(row) != null);
    }
    Loader bulk = engine.load(rules.table);
    return rules.rows.isEmpty() && !rules.isPartition
        ? bulk
        : new RuledLoader(rules.table, row -> {
          bulk.add(requireNonNull(prepared(null, row)));
          return true;
        }) {
          @Override
          public long finish() {
            return bulk.finish();
          }

          @Override
          public void close() {
            bulk.close();
          }
        };
  }

  Collection<StatementTriggers> statementTriggers() {
    return statementTriggers.values();
  }

  /**
   * Shows each row to the AFTER rules that it concerns, or leaves it to them for later. Ends the
   * writer.
   */
  void showRows() {
    try (frame) {
      RowSource rows = queued == null ? () -> null : queued.rows(frame);
      for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
        Row before = restored(row[1]);
        Row after = restored(row[2]);
        RowEvent event = new RowEvent(
            before == null ? WriteKind.INSERT : after == null ? WriteKind.DELETE : WriteKind.UPDATE,
            before,
            after);
        BitSet.valueOf((byte[]) requireNonNull(row[0])).stream()
            .forEach(number -> show(rules.afterRules.get(number), event));
        frame.checkStatement();
      }
    }
  }

  private void show(AfterRule rule, RowEvent event) {
    if (!rule.mayBeDeferred(event)
        || !DeferredRules.of(frame).defer(rule, rules.oid, event, frame.user())) {
      rule.fire(event, statement);
    }
  }

  /** What is to be stored for a new or changed row; null if a trigger says nothing. */
  private @Nullable Row prepared(@Nullable Row before, Row given) {
    Row row = rules.rows.withDefaults(given, frame);
    for (CompiledTrigger trigger : beforeTriggers) {
      RowEvent event =
          new RowEvent(before == null ? WriteKind.INSERT : WriteKind.UPDATE, before, row);
      if (trigger.concerns(event, assigned, statement)
          && (row = trigger.fireBefore(event, statement)) == null) {
        return null;
      }
    }
    return rules.rows.finished(row, frame);
  }

  /** Notes a row that a partition has taken, unless it was left out, and returns it. */
  @Nullable
  Row noted(WriteKind kind, @Nullable Row before, @Nullable Row after) {
    if (after != null) {
      noteForStatement(new RowEvent(kind, before, after));
    }
    return after;
  }

  void noteForStatement(RowEvent event) {
    StatementTriggers ofKind = statementTriggers.get(event.kind());
    if (ofKind != null) {
      ofKind.noteRow(event);
    }
  }

  /** Itself, unless its table is partitioned. */
  TableWriter routing() {
    return rules.partitions == null ? this : new RoutingWriter(this, rules, assigned, statement);
  }

  private @Nullable Row written(WriteKind kind, @Nullable Row before, @Nullable Row after) {
    RowEvent event = new RowEvent(kind, before, after);
    noteForStatement(event);
    BitSet concerned = new BitSet();
    for (int number = 0; number < rules.afterRules.size(); number++) {
      concerned.set(number, rules.afterRules.get(number).concerns(event, assigned, statement));
    }
    if (!concerned.isEmpty()) {
      queued = queued == null
          ? new RowBuffer("the rows for triggers and foreign keys", QUEUED, frame)
          : queued;
      queued.add(new Object[] {concerned.toByteArray(), saved(before), saved(after)});
    }
    return after;
  }

  private byte @Nullable [] saved(@Nullable Row row) {
    return row == null ? null : engine.save(row);
  }

  private @Nullable Row restored(@Nullable Object saved) {
    return saved == null ? null : engine.restore(rules.table, (byte[]) saved);
  }

  private BelfryException touched() {
    return SqlError.CHANGED_BY_TRIGGER.because("a trigger has changed the row of "
        + quote(rules.table.name()) + " that it was fired for. Use an AFTER trigger for that.");
  }
}
