package dev.belfry.sql.session;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toCollection;

import com.google.common.base.Ascii;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Table;
import dev.belfry.sql.catalog.Acl;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.syntax.TriggerState;
import dev.belfry.sql.syntax.ValueSource;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A line about one of a table's constraints, triggers, computed columns or grantees, for the shell
 * and the console.
 */
public record RuleSummary(String kind, String name, String details) {
  /** In the order of their names, and then who may do what, unless that is only its owner. */
  public static List<RuleSummary> of(Table table, ReadTransaction transaction) {
    CatalogObject object = transaction.findObject(transaction.oidOf(table)).orElseThrow();
    return Stream.concat(
            TableRule.of(object.oid(), transaction).stream()
                .flatMap(rule -> Stream.ofNullable(of(rule, table, transaction))),
            Acl.of(transaction, object).stream().flatMap(RuleSummary::of))
        .toList();
  }

  private static Stream<RuleSummary> of(Acl acl) {
    return acl.grants().stream()
        .collect(groupingBy(
            Acl.Grant::grantee,
            TreeMap::new,
            mapping(grant -> words(grant.privilege()), toCollection(LinkedHashSet::new))))
        .entrySet()
        .stream()
        .map(held -> new RuleSummary(
            "privileges",
            held.getKey().equals(Acl.PUBLIC) ? "PUBLIC" : held.getKey(),
            String.join(", ", held.getValue())));
  }

  private static @Nullable RuleSummary of(
      TableRule rule, Table table, ReadTransaction transaction) {
    RuleDefinition definition = rule.definition();
    String deferral =
        definition.deferral().isDeferrable() ? ", " + words(definition.deferral()) : "";
    if (definition instanceof RuleDefinition.Check check) {
      return new RuleSummary("check", rule.name(), check.condition().text());
    } else if (definition instanceof RuleDefinition.Key key) {
      return new RuleSummary(
          key.isPrimary() ? "primary key" : "unique key",
          rule.name(),
          columns(key.columns(), table) + deferral);
    } else if (definition instanceof RuleDefinition.ForeignKey key) {
      Table parent = transaction.findTable(key.parentOid()).orElseThrow();
      return new RuleSummary(
          "foreign key",
          rule.name(),
          "%s references %s %s, on update %s, on delete %s%s"
              .formatted(
                  columns(key.columns(), table),
                  parent.qualifiedName(),
                  columns(key.parentColumns(), parent),
                  words(key.onUpdate()),
                  words(key.onDelete()),
                  deferral));
    } else if (definition instanceof RuleDefinition.Trigger trigger) {
      return new RuleSummary(
          "trigger",
          rule.name(),
          "%s %s, for each %s, calls %s%s"
              .formatted(
                  words(trigger.timing()),
                  trigger.writes().stream().map(RuleSummary::words).collect(joining(" or ")),
                  trigger.isForRow() ? "row" : "statement",
                  transaction
                      .findObject(trigger.functionOid())
                      .map(CatalogObject::name)
                      .orElse(trigger.function()),
                  trigger.state() == TriggerState.DISABLED ? ", disabled" : deferral));
    } else if (definition instanceof RuleDefinition.Computation column
        && column.source() != ValueSource.INDEXED) {
      String kind = column.source() == ValueSource.DEFAULT ? "default" : "generated";
      return new RuleSummary(
          kind,
          table.numbered(column.column()).orElseThrow().name(),
          column.value().text());
    }
    return null;
  }

  private static String columns(List<Integer> numbers, Table table) {
    return numbers.stream()
        .map(number -> table.numbered(number).orElseThrow().name())
        .collect(joining(", ", "(", ")"));
  }

  private static String words(Enum<?> constant) {
    return Ascii.toLowerCase(constant.name()).replace('_', ' ');
  }
}
