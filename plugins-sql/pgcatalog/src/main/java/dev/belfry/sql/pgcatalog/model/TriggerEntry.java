package dev.belfry.sql.pgcatalog.model;

import static dev.belfry.sql.spi.type.Identifiers.spelled;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableList;
import dev.belfry.sql.catalog.PrintedSql;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.syntax.Deferral;
import dev.belfry.sql.syntax.WriteKind;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

public record TriggerEntry(RelationEntry table, TableRule rule) implements Entry {
  /** In the order of their bits in {@code tgtype}, which is also that of a definition. */
  private static final ImmutableList<WriteKind> WRITES =
      ImmutableList.of(WriteKind.INSERT, WriteKind.DELETE, WriteKind.UPDATE, WriteKind.TRUNCATE);

  @Override
  public long oid() {
    return rule.oid();
  }

  @Override
  public String name() {
    return rule.name();
  }

  @Override
  public long schemaOid() {
    return table.schemaOid();
  }

  public RuleDefinition.Trigger trigger() {
    return (RuleDefinition.Trigger) rule.definition();
  }

  /** The bits of {@code tgtype}. */
  public int type() {
    RuleDefinition.Trigger trigger = trigger();
    int timing = switch (trigger.timing()) {
      case BEFORE -> 2;
      case AFTER -> 0;
      case INSTEAD_OF -> 64;
    };
    return (trigger.isForRow() ? 1 : 0)
        | timing
        | trigger.writes().stream()
            .mapToInt(write -> 4 << WRITES.indexOf(write))
            .sum();
  }

  public String timing() {
    return trigger().timing().name().replace('_', ' ');
  }

  public Optional<RoutineEntry> function() {
    return trigger().functionOid() == 0
        ? table.inventory.routinesNamed(trigger().function()).findFirst()
        : table.inventory.routine(trigger().functionOid());
  }

  public Optional<PrintedSql> condition() {
    return Optional.ofNullable(trigger().condition())
        .map(test -> table.inventory.session().printExpression(test, oid(), null));
  }

  public String action() {
    return "EXECUTE FUNCTION "
        + function().map(RoutineEntry::spelling).orElse(trigger().function())
        + trigger().arguments().stream().map(Literals::quoted).collect(joining(", ", "(", ")"));
  }

  /** The CREATE TRIGGER that would make it. */
  public String definition(boolean pretty) {
    RuleDefinition.Trigger trigger = trigger();
    String writes = WRITES.stream()
        .filter(trigger.writes()::contains)
        .map(write -> write
            + (write == WriteKind.UPDATE && !trigger.updated().isEmpty()
                ? " OF " + table.columnList(trigger.updated())
                : ""))
        .collect(joining(" OR "));
    String deferral = (trigger.deferral().isDeferrable() ? "" : " NOT") + " DEFERRABLE INITIALLY "
        + (trigger.deferral() == Deferral.INITIALLY_DEFERRED ? "DEFERRED" : "IMMEDIATE");
    String tables = transition("OLD", trigger.oldTable()) + transition("NEW", trigger.newTable());
    return "CREATE " + (trigger.isConstraint() ? "CONSTRAINT " : "") + "TRIGGER " + spelled(name())
        + " " + timing() + " " + writes
        + " ON " + (pretty ? table.spelling() : table.inventory.qualified(table))
        + (trigger.isConstraint() ? deferral : "")
        + (tables.isEmpty() ? "" : " REFERENCING" + tables)
        + " FOR EACH " + (trigger.isForRow() ? "ROW " : "STATEMENT ")
        + condition().map(test -> "WHEN (" + test.text(pretty) + ") ").orElse("")
        + action();
  }

  private static String transition(String which, @Nullable String name) {
    return name == null ? "" : " " + which + " TABLE AS " + spelled(name);
  }
}
