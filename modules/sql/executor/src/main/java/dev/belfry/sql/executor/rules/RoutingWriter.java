package dev.belfry.sql.executor.rules;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.util.Objects.requireNonNull;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Index;
import dev.belfry.api.Insertion;
import dev.belfry.api.Loader;
import dev.belfry.api.Row;
import dev.belfry.api.Table;
import dev.belfry.sql.catalog.Inheritance;
import dev.belfry.sql.catalog.PartitionMap;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.WriteKind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes a partitioned table, by passing each row on to its partition. */
final class RoutingWriter implements TableWriter {
  private final CompiledRules rules;
  private final PartitionMap partitions;
  private final BitSet assigned;
  private final StatementRules statement;
  private final Map<Long, TableWriter> writers = new HashMap<>();

  /** Fires the statement's triggers. Those for rows are the partitions' own. */
  private final RuledWriter own;

  RoutingWriter(RuledWriter own, CompiledRules rules, BitSet assigned, StatementRules statement) {
    this.own = own;
    this.rules = rules;
    this.partitions = requireNonNull(rules.partitions);
    this.assigned = assigned;
    this.statement = statement;
  }

  @Override
  public @Nullable Row insert(Row row) {
    return own.noted(WriteKind.INSERT, null, add(rules.rows.withDefaults(row, statement.frame())));
  }

  @Override
  public @Nullable Insertion tryInsert(Row row, List<Index> arbiters, boolean locks) {
    Row complete = rules.rows.withDefaults(row, statement.frame());
    List<CompiledRules> path = pathOf(complete);
    List<Index> copies = arbiters;
    for (CompiledRules partition : path) {
      copies = Expressions.map(
          copies,
          arbiter -> Inheritance.copyOf(statement.frame().transaction(), arbiter, partition.table)
              .orElseThrow(() -> SqlError.BAD_COLUMN_REFERENCE.because("partition "
                  + quote(partition.table.name()) + " lacks the index that ON CONFLICT needs")));
    }
    CompiledRules leaf = Expressions.last(path);
    Insertion attempt = writerOf(leaf.oid).tryInsert(reshaped(complete, leaf.table), copies, locks);
    if (attempt != null && attempt.inserted()) {
      own.noted(WriteKind.INSERT, null, attempt.row());
    }
    return attempt;
  }

  @Override
  public @Nullable Row update(Row locked, Row changed) {
    Row complete = rules.rows.withDefaults(reshaped(changed, rules.table), statement.frame());
    long from = statement.frame().transaction().oidOf(locked.table());
    if (Expressions.last(pathOf(complete)).oid == from) {
      return own.noted(
          WriteKind.UPDATE,
          locked,
          writerOf(from).update(locked, reshaped(complete, locked.table())));
    }
    if (!writerOf(from).delete(locked)) {
      return null;
    }
    statement.frame().transaction().unchecked().noteMoved(locked);
    return own.noted(WriteKind.UPDATE, locked, add(complete));
  }

  @Override
  public boolean delete(Row locked) {
    boolean isDeleted =
        writerOf(statement.frame().transaction().oidOf(locked.table())).delete(locked);
    if (isDeleted) {
      own.noteForStatement(new RowEvent(WriteKind.DELETE, locked, null));
    }
    return isDeleted;
  }

  @Override
  public Loader load() {
    return new RuledLoader(rules.table, row -> insert(row) != null);
  }

  private @Nullable Row add(Row complete) {
    CompiledRules leaf = Expressions.last(pathOf(complete));
    return writerOf(leaf.oid).insert(reshaped(complete, leaf.table));
  }

  /** The partitions that a row goes through, down to the one that holds it. */
  private List<CompiledRules> pathOf(Row row) {
    List<CompiledRules> path = new ArrayList<>(1);
    CompiledRules parent = rules;
    for (PartitionMap map = partitions; map != null; map = parent.partitions) {
      long oid = map.route(row);
      if (oid == PartitionMap.NONE) {
        throw SqlError.CHECK_VIOLATION
            .because("table " + quote(parent.table.name()) + " has no partition for the row")
            .with(BelfryException.Field.TABLE, parent.table.name());
      }
      parent = statement.rulesOf(oid);
      path.add(parent);
    }
    return path;
  }

  private TableWriter writerOf(long leaf) {
    return writers.computeIfAbsent(
        leaf, oid -> statement.open(statement.rulesOf(oid).table, Set.of(), assigned));
  }

  /** The same values in another table of the tree. Hidden columns are each table's own. */
  private static Row reshaped(Row row, Table table) {
    Row.Builder copy = table.row();
    for (int position = 0; position < table.columns().size(); position++) {
      if (row.isSet(position)) {
        copy.set(position, row.get(position));
      }
    }
    return copy.build();
  }
}
