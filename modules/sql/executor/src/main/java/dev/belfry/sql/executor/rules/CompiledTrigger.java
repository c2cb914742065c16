package dev.belfry.sql.executor.rules;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.belfry.api.Row;
import dev.belfry.api.Table;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.catalog.StoredExpression;
import dev.belfry.sql.catalog.StoredRoutine;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.planner.bind.Binder;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.RowValue;
import dev.belfry.sql.syntax.TriggerTiming;
import dev.belfry.sql.syntax.WriteKind;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A trigger, with its condition and its function. */
final class CompiledTrigger implements AfterRule {
  final RuleDefinition.Trigger definition;

  private final TableRule rule;
  private final Table table;
  private final RowType rowType;
  private final BitSet updated = new BitSet();
  private final @Nullable RowFormula condition;
  private final Routine function;
  private final @Nullable StoredRoutine stored;

  CompiledTrigger(
      TableRule rule, Table table, RowType rowType, StatementCatalog catalog, Binder binder) {
    this.definition = (RuleDefinition.Trigger) rule.definition();
    this.rule = rule;
    this.table = table;
    this.rowType = rowType;
    definition
        .updated()
        .forEach(number -> updated.set(table.position(table.numbered(number).orElseThrow())));
    StoredExpression when = definition.condition();
    this.condition = when == null ? null : RowFormula.triggerCondition(when, rowType, binder);
    this.function = definition.functionOid() == 0
        ? catalog.routines().function(definition.function(), List.of())
        : catalog.routines().storedFunction(definition.functionOid());
    StoredRoutine declared = function.stored();
    this.stored = declared == null ? null : declared.returning(rowType);
  }

  @Override
  public TableRule rule() {
    return rule;
  }

  @Override
  public boolean concerns(RowEvent event, BitSet assigned, StatementRules statement) {
    return definition.writes().contains(event.kind())
        && statement.heeds(definition.state())
        && (event.kind() != WriteKind.UPDATE || updated.isEmpty() || updated.intersects(assigned))
        && (condition == null
            || Boolean.TRUE.equals(
                condition.evaluate(event.before(), event.after(), statement.frame())));
  }

  @Override
  public void fire(RowEvent event, StatementRules statement) {
    var unused = call(eventOf(event, statement), statement.frame());
  }

  /**
   * Fires it ahead of a row's write. Returns the row to go on with; null if the write is to be left
   * out.
   */
  @SuppressWarnings("ReferenceEquality") // only to spare a conversion
  @Nullable
  Row fireBefore(RowEvent event, StatementRules statement) {
    Firing firing = eventOf(event, statement);
    RowValue returned = call(firing, statement.frame());
    Row row = event.after();
    if (returned == null || row == null) {
      return returned == null ? null : event.before();
    }
    return returned == firing.newRow()
        ? row
        : RowValues.applied(row, requireNonNull(firing.newRow()), returned);
  }

  private Firing eventOf(RowEvent event, StatementRules statement) {
    boolean hasTables = definition.oldTable() != null || definition.newTable() != null;
    return new Firing(
        rule,
        table.schema(),
        table.name(),
        rowType,
        event.kind(),
        RowValues.of(event.before(), rowType),
        RowValues.of(event.after(), rowType),
        hasTables ? statement.triggersOf(rule.tableOid(), event.kind()) : null);
  }

  private @Nullable RowValue call(Firing firing, Frame statement) {
    try (Frame frame = statement.inner()) {
      Object returned = stored != null
          ? frame.routines().call(stored, List.of(), frame, firing)
          : frame
              .routines()
              .callForTrigger(((Routine.Scalar) function.body()).method(), frame, firing);
      if (returned instanceof RowValue row
          && definition.timing() != TriggerTiming.AFTER
          && !hasShape(row)) {
        throw SqlError.TYPE_MISMATCH.because("trigger " + quote(rule.name())
            + " has returned a row of another type than its table's");
      }
      return (RowValue) returned;
    }
  }

  private boolean hasShape(RowValue row) {
    return row.type() == rowType
        || Lists.transform(row.type().fields(), field -> field.type().oid())
            .equals(Lists.transform(rowType.fields(), field -> field.type().oid()));
  }
}
