package dev.belfry.sql.executor.definition;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.api.CatalogObject;
import dev.belfry.api.Table;
import dev.belfry.sql.catalog.Actor;
import dev.belfry.sql.catalog.Comments;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.syntax.ObjectKind;
import dev.belfry.sql.syntax.ObjectStatement;
import dev.belfry.sql.syntax.QualifiedName;
import dev.belfry.sql.syntax.TypeName;
import java.util.List;

/** Runs COMMENT. */
record Commenting(DefinitionContext context) {
  void run(ObjectStatement.CommentOnRoutine comment) {
    CatalogObject routine = new RoutineDefinitions(
            context.transaction(), context.catalog(), context.frame())
        .find(comment.kind(), comment.target(), false)
        .orElseThrow();
    Comments.set(context.transaction(), routine.oid(), Comments.WHOLE, comment.text());
  }

  void run(ObjectStatement.Comment comment) {
    Relations relations = new Relations(context);
    QualifiedName name = comment.name();
    String part = requireNonNullElse(comment.part(), "");
    int number = Comments.WHOLE;
    long oid = CatalogObject.NO_SCHEMA;
    switch (comment.kind()) {
      case COLUMN -> {
        oid = relations
            .namespaces()
            .findRelation(name.schema(), name.name())
            .map(relations::owned)
            .map(CatalogObject::oid)
            .orElseGet(() -> rowType(name));
        number = numberOf(oid, name, part);
      }
      case CONSTRAINT, TRIGGER ->
        oid = named(comment.kind(), relations.relation(name).oid(), part);
      case TYPE, DOMAIN ->
        oid = part.isEmpty() ? type(name) : named(ObjectKind.CONSTRAINT, type(name), part);
      case EXTENSION -> {
        checkOwnsDatabase();
        if (name.name().equals("plpgsql")) {
          number = Comments.PLPGSQL;
        } else {
          oid = named(ObjectKind.EXTENSION, CatalogObject.NO_SCHEMA, name.name());
        }
      }
      case DATABASE -> {
        if (!name.name().equals(context.frame().session().database().name())) {
          throw SqlError.NOT_SUPPORTED.because("a comment on another database is not supported");
        }
        checkOwnsDatabase();
        number = Comments.DATABASE;
      }
      default ->
        oid = relations
            .checkKind(relations.find(comment.kind(), name, false).orElseThrow(), comment.kind())
            .oid();
    }
    Comments.set(context.transaction(), oid, number, comment.text());
  }

  private void checkOwnsDatabase() {
    Actor actor = context.frame().actor();
    if (!actor.actsFor(actor.roles().ownerOf(actor.database()))) {
      throw Actor.denied("database", actor.database());
    }
  }

  private long type(QualifiedName name) {
    return context
        .types()
        .objectOf(new TypeName(name.schema(), name.name(), List.of(), false, 0), false)
        .orElseThrow();
  }

  private long rowType(QualifiedName name) {
    return context.catalog().type(name.schema(), name.name()).isPresent()
        ? type(name)
        : new Relations(context).relation(name).oid();
  }

  private int numberOf(long oid, QualifiedName name, String column) {
    Table table = context.transaction().findTable(oid).orElse(null);
    if (table != null) {
      return table.number(table.position(column));
    } else if (!(context.catalog().type(name.schema(), name.name()).orElse(null)
        instanceof RowType row)) {
      throw SqlError.WRONG_OBJECT_TYPE.because(quote(name.name()) + " has no columns");
    } else if (row.positionOf(column) < 0) {
      throw SqlError.UNKNOWN_COLUMN.because(quote(name.name()) + " has no column " + quote(column));
    } else {
      return row.positionOf(column) + 1;
    }
  }

  private long named(ObjectKind kind, long wholeOid, String name) {
    return context.transaction().findObjects(kind.toString(), wholeOid, name).stream()
        .findAny()
        .orElseThrow(
            () -> SqlError.UNKNOWN_OBJECT.because("there is no " + kind + " " + quote(name)))
        .oid();
  }
}
