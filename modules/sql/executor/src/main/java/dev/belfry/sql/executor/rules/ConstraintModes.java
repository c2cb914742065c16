package dev.belfry.sql.executor.rules;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.CatalogObject;
import dev.belfry.api.ReadTransaction;
import dev.belfry.sql.catalog.Inheritance;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.QualifiedName;
import dev.belfry.sql.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** Runs SET CONSTRAINTS. */
public final class ConstraintModes {
  private ConstraintModes() {}

  public static void set(
      Statement.SetConstraints statement, StatementCatalog catalog, Frame frame) {
    List<Long> oids = new ArrayList<>();
    for (QualifiedName name : statement.names()) {
      for (TableRule rule : named(name, catalog, frame.transaction())) {
        if (rule.definition().deferral().isDeferrable()) {
          oids.add(rule.oid());
        } else if (statement.deferred()) {
          throw SqlError.WRONG_OBJECT_TYPE.because(
              "constraint " + quote(rule.name()) + " is not deferrable");
        }
      }
    }
    if (statement.names().isEmpty() || !oids.isEmpty()) {
      DeferredRules.of(frame).set(oids, statement.deferred());
    }
  }

  /** All that have a name in the first schema that has any, since each table may have its own. */
  private static List<TableRule> named(
      QualifiedName name, StatementCatalog catalog, ReadTransaction transaction) {
    for (long schemaOid : catalog.schemas(name.schema())) {
      List<TableRule> found = transaction.dependants(schemaOid).stream()
          .filter(object -> object.kind().equals(CatalogObject.TABLE))
          .flatMap(table -> TableRule.of(table.oid(), transaction).stream())
          .filter(rule -> rule.isConstraint() && namesOf(rule, transaction).contains(name.name()))
          .toList();
      if (!found.isEmpty()) {
        return found;
      }
    }
    throw SqlError.UNKNOWN_OBJECT.because(
        "there is no deferrable constraint " + quote(name.name()));
  }

  /** A partition's constraint also answers to the names of those that it is a copy of. */
  private static List<String> namesOf(TableRule rule, ReadTransaction transaction) {
    List<String> names = new ArrayList<>();
    OptionalLong oid = OptionalLong.of(
        rule.definition() instanceof RuleDefinition.Key key ? key.indexOid() : rule.oid());
    for (; oid.isPresent(); oid = Inheritance.originalOf(transaction, oid.getAsLong())) {
      transaction.findObject(oid.getAsLong()).ifPresent(object -> names.add(object.name()));
    }
    return names;
  }
}
