package dev.belfry.sql.executor.rules;

import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.spill.RowSource;
import dev.belfry.sql.planner.bind.TransitionTables;
import dev.belfry.sql.spi.TriggerEvent;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.RowValue;
import dev.belfry.sql.syntax.WriteKind;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One call of a trigger's function.
 *
 * @param statement has the rows of its transition tables, if it names any
 */
public record Firing(
    TableRule rule,
    String schema,
    String table,
    RowType rowType,
    WriteKind kind,
    @Nullable RowValue oldRow,
    @Nullable RowValue newRow,
    @Nullable StatementTriggers statement)
    implements TriggerEvent {
  /** The rows of a transition table of the trigger that is running. */
  public static RowSource transitionRows(boolean areNew, Frame frame) {
    if (frame.trigger().orElse(null) instanceof Firing firing && firing.statement != null) {
      return firing.statement.rows(areNew, frame);
    }
    throw SqlError.WRONG_STATE.because(
        "a transition table can be read only while its trigger is running");
  }

  /** The transition tables of what a routine was called for; null if it has none. */
  public static @Nullable TransitionTables tablesOf(Optional<TriggerEvent> event) {
    return event.orElse(null) instanceof Firing firing && firing.statement != null
        ? new TransitionTables(
            firing.definition().oldTable(), firing.definition().newTable(), firing.rowType)
        : null;
  }

  private RuleDefinition.Trigger definition() {
    return (RuleDefinition.Trigger) rule.definition();
  }

  @Override
  public String name() {
    return rule.name();
  }

  @Override
  public String timing() {
    return definition().timing().name().replace('_', ' ');
  }

  @Override
  public boolean isForRow() {
    return definition().isForRow();
  }

  @Override
  public String operation() {
    return kind.name();
  }

  @Override
  public long tableOid() {
    return rule.tableOid();
  }

  @Override
  public List<String> arguments() {
    return definition().arguments();
  }
}
