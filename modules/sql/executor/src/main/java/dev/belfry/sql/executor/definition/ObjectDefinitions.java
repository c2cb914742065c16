package dev.belfry.sql.executor.definition;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.BelfryException;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.ObjectLock;
import dev.belfry.api.SqlState;
import dev.belfry.sql.catalog.Inheritance;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.ObjectAction;
import dev.belfry.sql.syntax.ObjectKind;
import dev.belfry.sql.syntax.ObjectStatement;
import dev.belfry.sql.syntax.QualifiedName;
import dev.belfry.sql.syntax.TypeName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Gives each {@link ObjectStatement} to what runs it. */
record ObjectDefinitions(DefinitionContext context) {
  /** Returns the command tag. */
  String run(ObjectStatement statement) {
    if (statement instanceof ObjectStatement.CreateSchema create) {
      new SchemaDefinitions(context).create(create);
      return "CREATE SCHEMA";
    } else if (statement instanceof ObjectStatement.CreateSequence create) {
      new SequenceDefinitions(context).create(create);
      return "CREATE SEQUENCE";
    } else if (statement instanceof ObjectStatement.CreateView create) {
      new ViewDefinitions(context).create(create);
      return "CREATE VIEW";
    } else if (statement instanceof ObjectStatement.CreateMaterializedView create) {
      return new ViewDefinitions(context).create(create);
    } else if (statement instanceof ObjectStatement.Refresh refresh) {
      new ViewDefinitions(context).refresh(refresh);
      return "REFRESH MATERIALIZED VIEW";
    } else if (statement instanceof ObjectStatement.Alter alter) {
      alter(alter);
      return "ALTER " + alter.kind().tag();
    } else if (statement instanceof ObjectStatement.Drop drop) {
      drop(drop);
      return "DROP " + drop.kind().tag();
    } else if (statement instanceof ObjectStatement.Truncate truncate) {
      new Truncation(context, truncate).run();
      return "TRUNCATE TABLE";
    } else if (statement instanceof ObjectStatement.Comment comment) {
      new Commenting(context).run(comment);
    } else {
      new Commenting(context).run((ObjectStatement.CommentOnRoutine) statement);
    }
    return "COMMENT";
  }

  private void alter(ObjectStatement.Alter alter) {
    if (alter.kind() != ObjectKind.TYPE && alter.kind() != ObjectKind.DOMAIN) {
      new Alteration(context, alter).run();
      return;
    }
    Relations relations = new Relations(context);
    QualifiedName name = alter.name();
    long oid = context
        .types()
        .objectOf(new TypeName(name.schema(), name.name(), List.of(), false, 0), false)
        .orElseThrow();
    CatalogObject type = context.transaction().lockObject(oid, ObjectLock.CHANGE);
    if (alter.actions().get(0) instanceof ObjectAction.SetSchema set) {
      long schemaOid = relations.destination(type, set.schema()).oid();
      context.types().checkNoTable(schemaOid, type.name());
      context.transaction().replace(oid, ViewDefinitions.moved(type, schemaOid, type.name()));
    } else {
      relations.setOwner(oid, (ObjectAction.SetOwner) alter.actions().get(0));
    }
  }

  private void drop(ObjectStatement.Drop drop) {
    Relations relations = new Relations(context);
    List<CatalogObject> objects = new ArrayList<>();
    for (QualifiedName name : drop.names()) {
      relations
          .find(drop.kind(), name, drop.ifExists())
          .filter(object -> isStillThere(relations.checkKind(object, drop.kind()), drop.ifExists()))
          .ifPresent(objects::add);
    }
    Set<Long> indexed = new HashSet<>();
    for (CatalogObject index :
        drop.kind() == ObjectKind.INDEX ? objects : List.<CatalogObject>of()) {
      if (Inheritance.originalOf(context.transaction(), index.oid()).isPresent()) {
        throw SqlError.DEPENDENT_OBJECTS.because(
            "index " + quote(index.name()) + " goes only with that of the parent");
      }
      indexed.add(context.transaction().oidOf(relations.table(index.oid())));
    }
    new Removal(context, drop.cascade()).drop(objects);
    indexed.forEach(new Partitions(context)::propagate);
  }

  /** Waits for an object's lock, during which it may go. */
  private boolean isStillThere(CatalogObject object, boolean mayLack) {
    try {
      if (object.kind().equals(CatalogObject.TABLE) || object.kind().equals(CatalogObject.INDEX)) {
        context.transaction().lockForDefining(new Relations(context).table(object.oid()));
      }
      context.transaction().lockObject(object.oid(), ObjectLock.EXCLUSIVE);
      return true;
    } catch (BelfryException e) {
      if (!mayLack || !Set.of(SqlState.UNKNOWN_TABLE, SqlState.UNKNOWN_OBJECT).contains(e.code())) {
        throw e;
      }
      return false;
    }
  }
}
