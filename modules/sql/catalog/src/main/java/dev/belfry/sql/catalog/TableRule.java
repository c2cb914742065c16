package dev.belfry.sql.catalog;

import dev.belfry.api.CatalogObject;
import dev.belfry.api.ObjectDefinition;
import dev.belfry.api.ReadTransaction;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A constraint, trigger or computation of a table or view. */
public record TableRule(CatalogObject object, String name, RuleDefinition definition) {
  private static final Set<String> KINDS = Set.of(
      RuleDefinition.CONSTRAINT,
      RuleDefinition.KEY,
      RuleDefinition.TRIGGER,
      RuleDefinition.COMPUTATION);

  /** Those that are parts of an object, in the order of their names. */
  public static List<TableRule> of(long ownerOid, ReadTransaction transaction) {
    return among(transaction.partsOf(ownerOid), transaction)
        .sorted(Comparator.comparing(TableRule::name))
        .toList();
  }

  /** The foreign keys that refer to a table, its own among them, oldest first. */
  public static List<TableRule> referringTo(long tableOid, ReadTransaction transaction) {
    return among(transaction.dependants(tableOid), transaction)
        .filter(rule ->
            rule.definition instanceof RuleDefinition.ForeignKey key && key.parentOid() == tableOid)
        .toList();
  }

  /** The objects that are rules. */
  public static Stream<TableRule> among(List<CatalogObject> objects, ReadTransaction transaction) {
    return objects.stream().filter(object -> KINDS.contains(object.kind())).map(object -> {
      RuleDefinition definition = RuleFormat.read(object.contents());
      CatalogObject named = definition instanceof RuleDefinition.Key key
          ? transaction.findObject(key.indexOid()).orElse(object)
          : object;
      return new TableRule(object, named.name(), definition);
    });
  }

  public long oid() {
    return object.oid();
  }

  public long tableOid() {
    return object.schemaOid();
  }

  /** Whether ALTER TABLE and SET CONSTRAINTS know it as a constraint. */
  public boolean isConstraint() {
    return definition instanceof RuleDefinition.Trigger trigger
        ? trigger.isConstraint()
        : !definition.kind().equals(RuleDefinition.COMPUTATION);
  }

  /** What replaces it, to give it another definition. */
  public ObjectDefinition as(RuleDefinition other) {
    return other.named(tableOid(), object.name());
  }
}
