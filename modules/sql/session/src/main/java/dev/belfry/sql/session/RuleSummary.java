package dev.belfry.sql.session;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Table;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.syntax.TriggerState;
import dev.belfry.sql.syntax.ValueSource;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A line about one of a table's constraints, triggers or computed columns, for the shell and the console. */
public record RuleSummary(String kind, String name, String details) {
  /** In the order of their names. */
  public static List<RuleSummary> of(Table table, ReadTransaction transaction) {
    return TableRule.of(transaction.oidOf(table), transaction).stream().flatMap(rule -> Stream.ofNullable(of(rule, table, transaction))).toList();
  }

  private static @Nullable RuleSummary of(TableRule rule, Table table, ReadTransaction transaction) {
    RuleDefinition definition = rule.definition();
    String deferral = definition.deferral().isDeferrable() ? ", " + words(definition.deferral()) : "";
    if (definition instanceof RuleDefinition.Check check) {
      return new RuleSummary("check", rule.name(), check.condition().text());
    } else if (definition instanceof RuleDefinition.Key key) {
      return new RuleSummary(key.isPrimary() ? "primary key" : "unique key", rule.name(), columns(key.columns(), table) + deferral);
    } else if (definition instanceof RuleDefinition.ForeignKey key) {
      Table parent = transaction.findTable(key.parentOid()).orElseThrow();
      return new RuleSummary(
          "foreign key",
          rule.name(),
          "%s references %s %s, on update %s, on delete %s%s"
              .formatted(columns(key.columns(), table), parent.qualifiedName(), columns(key.parentColumns(), parent), words(key.onUpdate()), words(key.onDelete()), deferral));
    } else if (definition instanceof RuleDefinition.Trigger trigger) {
      return new RuleSummary(
          "trigger",
          rule.name(),
          "%s %s, for each %s, calls %s%s".formatted(
              words(trigger.timing()),
              trigger.writes().stream().map(RuleSummary::words).collect(joining(" or ")),
              trigger.isForRow() ? "row" : "statement",
              transaction.findObject(trigger.functionOid()).map(CatalogObject::name).orElse(trigger.function()),
              trigger.state() == TriggerState.DISABLED ? ", disabled" : deferral));
    } else if (definition instanceof RuleDefinition.Computation column && column.source() != ValueSource.INDEXED) {
      String kind = column.source() == ValueSource.DEFAULT ? "default" : "generated";
      return new RuleSummary(kind, table.numbered(column.column()).orElseThrow().name(), column.value().text());
    }
    return null;
  }

  private static String columns(List<Integer> numbers, Table table) {
    return numbers.stream().map(number -> table.numbered(number).orElseThrow().name()).collect(joining(", ", "(", ")"));
  }

  private static String words(Enum<?> constant) {
    return Ascii.toLowerCase(constant.name()).replace('_', ' ');
  }
}
