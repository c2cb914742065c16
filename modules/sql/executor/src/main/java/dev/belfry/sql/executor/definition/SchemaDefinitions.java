package dev.belfry.sql.executor.definition;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.api.BelfryException;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.ObjectDefinition;
import dev.belfry.api.SqlState;
import dev.belfry.sql.catalog.Namespaces;
import dev.belfry.sql.catalog.Privilege;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.ObjectStatement;
import dev.belfry.sql.syntax.Statement;
import java.util.Comparator;

/** Creates and renames schemas. */
record SchemaDefinitions(DefinitionContext context) {
  void create(ObjectStatement.CreateSchema create) {
    String owner = requireNonNullElse(create.owner(), context.frame().user());
    context.frame().actor().checkInDatabase(Privilege.CREATE);
    context.frame().actor().checkMayGiveTo(owner);
    String name = requireNonNullElse(create.name(), owner);
    boolean isNew = naming(
        name,
        create.ifAbsent(),
        () -> context.transaction().create(definition(name).ownedBy(owner)));
    if (!isNew) {
      return;
    }
    StatementCatalog inside = context.catalog().on(path -> path.startingWith(name));
    // A view or an index may be written before its table.
    create.elements().stream()
        .sorted(Comparator.comparing(element -> !(element instanceof Statement.CreateTable
            || element instanceof ObjectStatement.CreateSequence)))
        .forEach(element ->
            new Definitions(context.transaction(), inside.anew(), context.frame()).run(element));
  }

  void rename(CatalogObject schema, String name) {
    Relations.checkSchemaName(schema.name());
    context.frame().actor().checkInDatabase(Privilege.CREATE);
    var unused =
        naming(name, false, () -> context.transaction().replace(schema.oid(), definition(name)));
  }

  /** False if the name is taken and the statement allows for that. */
  private boolean naming(String name, boolean ifAbsent, Runnable change) {
    Relations.checkSchemaName(name);
    try {
      if (!Namespaces.isSystem(name)
          && new Relations(context).namespaces().named(name).isEmpty()) {
        change.run();
        return true;
      }
    } catch (BelfryException e) { // another session may have been doing the same
      if (!e.code().equals(SqlState.DUPLICATE_OBJECT)) {
        throw e;
      }
    }
    context
        .types()
        .skipOrFail(
            ifAbsent, SqlError.DUPLICATE_SCHEMA, "schema " + quote(name) + " already exists");
    return false;
  }

  private static ObjectDefinition definition(String name) {
    return ObjectDefinition.of(CatalogObject.SCHEMA, CatalogObject.NO_SCHEMA, name);
  }
}
