package dev.belfry.sql.executor.rules;

import dev.belfry.api.Index;
import dev.belfry.api.Insertion;
import dev.belfry.api.Loader;
import dev.belfry.api.Row;
import dev.belfry.api.Table;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.syntax.TriggerTiming;
import dev.belfry.sql.syntax.WriteKind;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes a view, by firing its INSTEAD OF triggers. */
public final class InsteadWriter implements TableWriter {
  private final Table view;
  private final List<CompiledTrigger> triggers;
  private final StatementRules statement;

  private InsteadWriter(CompiledRules rules, StatementRules statement) {
    this.view = rules.table;
    this.triggers = rules.triggers(TriggerTiming.INSTEAD_OF, true);
    this.statement = statement;
  }

  /** As {@link TableWriter#open}. */
  public static TableWriter open(long viewOid, Set<WriteKind> writes, Frame frame) {
    StatementRules statement = StatementRules.of(frame);
    CompiledRules rules = statement.rulesOf(viewOid);
    var unused = statement.open(rules, writes, new BitSet()); // fires the statement's triggers
    return new InsteadWriter(rules, statement);
  }

  @Override
  public @Nullable Row insert(Row row) {
    return fire(WriteKind.INSERT, null, row);
  }

  @Override
  public Insertion tryInsert(Row row, List<Index> arbiters, boolean locks) {
    throw new IllegalStateException("a view has no index for ON CONFLICT");
  }

  @Override
  public @Nullable Row update(Row locked, Row changed) {
    return fire(WriteKind.UPDATE, locked, changed);
  }

  @Override
  public boolean delete(Row locked) {
    return fire(WriteKind.DELETE, locked, null) != null;
  }

  @Override
  public Loader load() {
    return new RuledLoader(view, row -> insert(row) != null);
  }

  /** Each trigger gets the new row that the one before has returned. */
  private @Nullable Row fire(WriteKind kind, @Nullable Row before, @Nullable Row after) {
    Row row = after == null ? before : after;
    for (CompiledTrigger trigger : triggers) {
      RowEvent event = new RowEvent(kind, before, after == null ? null : row);
      if (row != null && trigger.concerns(event, new BitSet(), statement)) {
        row = trigger.fireBefore(event, statement);
      }
    }
    return row;
  }
}
