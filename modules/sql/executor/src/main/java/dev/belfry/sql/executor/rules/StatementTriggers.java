package dev.belfry.sql.executor.rules;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.Row;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.spill.RowBuffer;
import dev.belfry.sql.executor.spill.RowSource;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.syntax.TriggerTiming;
import dev.belfry.sql.syntax.WriteKind;
import java.util.BitSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The triggers of one kind of write to one table, which fire once however many parts of a statement
 * make such writes.
 */
public final class StatementTriggers {
  final CompiledRules rules;
  final WriteKind kind;

  /** The writers whose rows have yet to be shown to the AFTER rules. */
  int writers;

  private final BitSet assigned = new BitSet();
  private final Frame frame;
  private final @Nullable RowBuffer oldRows;
  private final @Nullable RowBuffer newRows;

  StatementTriggers(CompiledRules rules, WriteKind kind, Frame statement) {
    this.rules = rules;
    this.kind = kind;
    this.frame = statement.inner();
    this.oldRows = bufferIfNamed(RuleDefinition.Trigger::oldTable);
    this.newRows = bufferIfNamed(RuleDefinition.Trigger::newTable);
  }

  /** The rows of a transition table. */
  RowSource rows(boolean areNew, Frame reader) {
    return requireNonNull(areNew ? newRows : oldRows).rows(reader);
  }

  void noteAssigned(BitSet positions) {
    assigned.or(positions);
  }

  void noteRow(RowEvent event) {
    keep(event.before(), oldRows);
    keep(event.after(), newRows);
  }

  void fire(TriggerTiming timing, StatementRules statement) {
    RowEvent event = RowEvent.ofStatement(kind);
    for (CompiledTrigger trigger : rules.triggers(timing, false)) {
      if (trigger.concerns(event, assigned, statement)) {
        trigger.fire(event, statement);
      }
    }
  }

  void close() {
    frame.close();
  }

  private void keep(@Nullable Row row, @Nullable RowBuffer rows) {
    if (row != null && rows != null) {
      rows.add(RowValues.fieldsOf(row, rules.rowType));
    }
  }

  private @Nullable RowBuffer bufferIfNamed(
      Function<RuleDefinition.Trigger, @Nullable String> table) {
    for (CompiledTrigger trigger : rules.triggers) {
      if (trigger.definition.writes().contains(kind) && table.apply(trigger.definition) != null) {
        return new RowBuffer(
            "a transition table",
            Expressions.map(rules.rowType.fields(), RowType.Field::type),
            frame);
      }
    }
    return null;
  }
}
