package dev.belfry.sql.executor.rules;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.api.Index;
import dev.belfry.api.Insertion;
import dev.belfry.api.Loader;
import dev.belfry.api.LockStrength;
import dev.belfry.api.LockWait;
import dev.belfry.api.Row;
import dev.belfry.api.RowWrites;
import dev.belfry.api.Table;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.WriteKind;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The calls of the Java API on tables that have rules. Each is a statement, and so is a whole load.
 */
public record CallWrites(Supplier<Frame> frames) implements RowWrites {
  /** What became of a row that a trigger has left out. */
  private record LeftOut(Row row) implements Insertion {
    @Override
    public boolean inserted() {
      return false;
    }

    @Override
    public Row proposed() {
      return row;
    }
  }

  @Override
  public Row insert(Row row) {
    return statement(frame -> requireNonNullElse(inserter(row.table(), frame).insert(row), row));
  }

  @Override
  public Insertion tryInsert(Row row, List<Index> arbiters) {
    return statement(frame -> requireNonNullElse(
        inserter(row.table(), frame).tryInsert(row, arbiters, false), new LeftOut(row)));
  }

  @Override
  public Insertion insertOrLock(Row row, List<Index> arbiters) {
    return statement(frame -> requireNonNullElse(
        inserter(row.table(), frame).tryInsert(row, arbiters, true), new LeftOut(row)));
  }

  /** As ON CONFLICT does it, with every column assigned. */
  @Override
  public Row upsert(Row row) {
    return statement(frame -> {
      Table table = frame.transaction().lockForWriting(row.table());
      BitSet all = new BitSet();
      all.set(0, table.columns().size());
      TableWriter writer =
          TableWriter.open(table, EnumSet.of(WriteKind.INSERT, WriteKind.UPDATE), all, frame);
      Insertion attempt = requireNonNullElse(
          writer.tryInsert(row, List.of(table.primaryIndex()), true), new LeftOut(row));
      return attempt.inserted() || attempt instanceof LeftOut
          ? attempt.row()
          : requireNonNullElse(writer.update(attempt.row(), attempt.proposed()), attempt.row());
    });
  }

  /** The columns that count as assigned are those whose values change. */
  @Override
  public Optional<Row> update(Row row, UnaryOperator<Row> change) {
    return statement(frame -> frame
        .transaction()
        .lock(row, LockStrength.NO_KEY_UPDATE, LockWait.WAIT)
        .map(old -> {
          Row changed = frame.transaction().unchecked().withDefaults(change.apply(old));
          BitSet assigned = new BitSet();
          IntStream.range(0, old.table().columns().size())
              .filter(at -> !Objects.deepEquals(old.get(at), changed.get(at)))
              .forEach(assigned::set);
          return requireNonNullElse(
              TableWriter.open(old.table(), Set.of(WriteKind.UPDATE), assigned, frame)
                  .update(old, changed),
              old);
        }));
  }

  @Override
  public boolean delete(Row row) {
    return statement(frame -> {
      TableWriter writer =
          TableWriter.open(row.table(), Set.of(WriteKind.DELETE), new BitSet(), frame);
      return frame.transaction().lock(row, LockWait.WAIT).filter(writer::delete).isPresent();
    });
  }

  @Override
  public Loader load(Table table) {
    Frame frame = frames.get();
    try {
      TableWriter writer = inserter(table, frame);
      return new RuledLoader(table, row -> writer.insert(row) != null) {
        @Override
        public long finish() {
          StatementRules.finish(frame);
          return super.finish();
        }

        @Override
        public void close() {
          frame.close();
        }
      };
    } catch (RuntimeException e) {
      frame.close();
      throw e;
    }
  }

  @Override
  public void truncate(Table table) {
    try (Frame frame = frames.get()) {
      long oid = frame.transaction().oidOf(table);
      for (TableRule key : TableRule.referringTo(oid, frame.transaction())) {
        if (key.tableOid() != oid) {
          throw SqlError.NOT_SUPPORTED.because("table " + quote(table.name())
              + " cannot be truncated alone: foreign key " + quote(key.name()) + " refers to it");
        }
      }
      StatementRules.beforeTruncating(table, frame);
      frame.transaction().unchecked().truncate(table);
      StatementRules.finish(frame);
    }
  }

  private static TableWriter inserter(Table table, Frame frame) {
    return TableWriter.open(table, Set.of(WriteKind.INSERT), new BitSet(), frame);
  }

  private <T> T statement(Function<Frame, T> work) {
    try (Frame frame = frames.get()) {
      T outcome = work.apply(frame);
      StatementRules.finish(frame);
      return outcome;
    }
  }
}
