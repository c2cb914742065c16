package dev.belfry.sql.executor.definition;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import dev.belfry.api.BelfryException;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.Index;
import dev.belfry.api.ObjectDefinition;
import dev.belfry.api.SequenceDefinition;
import dev.belfry.api.Table;
import dev.belfry.sql.catalog.Namespaces;
import dev.belfry.sql.catalog.Privilege;
import dev.belfry.sql.catalog.SearchPath;
import dev.belfry.sql.catalog.TypeDefinition;
import dev.belfry.sql.catalog.ViewDefinition;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.NewRelation;
import dev.belfry.sql.syntax.NewRelation.Lifetime;
import dev.belfry.sql.syntax.ObjectAction;
import dev.belfry.sql.syntax.ObjectKind;
import dev.belfry.sql.syntax.QualifiedName;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the objects that a statement defines or changes, as they are now. */
record Relations(DefinitionContext context) {
  private static final String RESERVED_PREFIX = "pg_";

  Namespaces namespaces() {
    return context.catalog().anew().namespaces();
  }

  /** Fails unless the name means a relation that the user owns. */
  CatalogObject relation(QualifiedName name) {
    return owned(anybodys(name));
  }

  /** The same for one on which the user has any of some privileges. */
  CatalogObject relation(QualifiedName name, Privilege... any) {
    CatalogObject relation = anybodys(name);
    context.frame().actor().check(relation, context.transaction(), any);
    return relation;
  }

  CatalogObject owned(CatalogObject object) {
    context.frame().actor().checkOwns(object);
    return object;
  }

  CatalogObject anybodys(QualifiedName name) {
    var unused = namespaces().schemas(name.schema()); // fails if there is no such schema
    return namespaces().relation(name.schema(), name.name());
  }

  /** The table or materialized view of a name. */
  Table table(QualifiedName name) {
    return table(relation(name));
  }

  Table table(CatalogObject relation) {
    if (!relation.kind().equals(CatalogObject.TABLE)) {
      throw wrongKind(relation, ObjectKind.TABLE);
    }
    return table(relation.oid());
  }

  /** The table that has an OID, or has an index with it. */
  Table table(long oid) {
    return context
        .transaction()
        .findTable(oid)
        .orElseThrow(() -> SqlError.UNKNOWN_TABLE.because("the table has been dropped"));
  }

  Index index(CatalogObject index) {
    return context.transaction().indexes(table(index.oid())).stream()
        .filter(one -> one.name().equals(index.name()))
        .findAny()
        .orElseThrow(
            () -> SqlError.UNKNOWN_OBJECT.because("there is no index " + quote(index.name())));
  }

  /** A relation or schema. With {@code mayLack} there may be none, of which it gives notice. */
  Optional<CatalogObject> find(ObjectKind kind, QualifiedName name, boolean mayLack) {
    Namespaces namespaces = namespaces();
    boolean isSchema = kind == ObjectKind.SCHEMA;
    if (isSchema && Namespaces.isSystem(name.name())) {
      throw SqlError.NOT_PERMITTED.because("schema " + quote(name.name()) + " is the system's");
    } else if (!mayLack) {
      var unused = namespaces.schemas(name.schema());
    }
    Optional<CatalogObject> found = isSchema
        ? namespaces.named(name.name())
        : namespaces.findRelation(name.schema(), name.name());
    if (found.isEmpty()) {
      SqlError lack = switch (kind) {
        case SCHEMA -> SqlError.UNKNOWN_SCHEMA;
        case INDEX -> SqlError.UNKNOWN_OBJECT;
        default -> SqlError.UNKNOWN_TABLE;
      };
      context
          .types()
          .skipOrFail(mayLack, lack, "there is no " + kind + " " + quote(name.toString()));
    }
    return found.map(this::owned);
  }

  ObjectKind kindOf(CatalogObject object) {
    return part(ViewDefinition.MATERIALIZATION, object.oid()).isPresent()
        ? ObjectKind.MATERIALIZED_VIEW
        : ObjectKind.valueOf(Ascii.toUpperCase(object.kind()));
  }

  CatalogObject checkKind(CatalogObject object, ObjectKind kind) {
    if (kindOf(object) != kind) {
      throw wrongKind(object, kind);
    }
    return object;
  }

  /** An object's one part of a kind. */
  Optional<CatalogObject> part(String kind, long oid) {
    return context.transaction().findObjects(kind, oid, kind).stream().findAny();
  }

  /** The sequences that a table's columns own. */
  List<CatalogObject> sequencesOf(long tableOid) {
    return context.transaction().dependants(tableOid).stream()
        .filter(dependant -> dependant.kind().equals(SequenceDefinition.KIND))
        .toList();
  }

  boolean isTemporary(CatalogObject object) {
    return context
        .transaction()
        .findObject(object.schemaOid())
        .filter(schema -> SearchPath.isTemporary(schema.name()))
        .isPresent();
  }

  /** The schema that a new object goes to. */
  CatalogObject schemaFor(@Nullable String qualifier) {
    Namespaces namespaces = namespaces();
    String name = qualifier != null
        ? namespaces.path().resolve(qualifier)
        : namespaces.existing().stream()
            .findFirst()
            .orElseThrow(() -> SqlError.UNKNOWN_SCHEMA.because(
                "no schema of the search path exists, so the name needs one"));
    if (Namespaces.isSystem(name)) {
      throw SqlError.NOT_PERMITTED.because("nothing can be created in " + name);
    } else if (name.equals(SearchPath.TEMPORARY) || SearchPath.isTemporary(name)) {
      return temporarySchema();
    }
    CatalogObject schema = namespaces.named(name).orElseThrow(() -> Namespaces.noSchema(name));
    context.frame().actor().check(schema, context.transaction(), Privilege.CREATE);
    return schema;
  }

  CatalogObject schemaFor(NewRelation relation) {
    String qualifier = relation.name().schema();
    boolean isTemporary = relation.lifetime().isTemporary();
    CatalogObject schema =
        schemaFor(isTemporary && qualifier == null ? SearchPath.TEMPORARY : qualifier);
    if (SearchPath.isTemporary(schema.name())
        ? relation.lifetime() == Lifetime.UNLOGGED
        : isTemporary) {
      throw SqlError.BAD_DEFINITION.because(
          "the temporary schema has all the temporary relations, and no others");
    }
    return schema;
  }

  /** Runs a relation's creation. False if it exists and the statement allows for that. */
  boolean create(NewRelation relation, CatalogObject schema, Runnable creation) {
    String name = relation.name().name();
    boolean isNew = !(relation.ifAbsent() && exists(schema.name(), name));
    if (isNew) {
      checkNoType(schema.oid(), name);
      isNew = DefinitionContext.created(creation, relation.ifAbsent());
    }
    if (!isNew) {
      context.types().skipOrFail(true, SqlError.DUPLICATE_TABLE, quote(name) + " already exists");
    }
    return isNew;
  }

  boolean exists(String schema, String name) {
    return namespaces().findRelation(schema, name).isPresent();
  }

  /** A relation's name is also that of its row type. */
  void checkNoType(long schemaOid, String name) {
    if (!context.transaction().findObjects(TypeDefinition.KIND, schemaOid, name).isEmpty()) {
      throw SqlError.DUPLICATE_OBJECT.because("type " + quote(name) + " already exists");
    }
  }

  /** The schema that SET SCHEMA may move an object to. */
  CatalogObject destination(CatalogObject object, String name) {
    CatalogObject schema = schemaFor(name);
    if (isTemporary(object) || SearchPath.isTemporary(schema.name())) {
      throw SqlError.NOT_SUPPORTED.because(
          "moving an object into or out of the temporary schema is not supported");
    }
    return schema;
  }

  void setOwner(long oid, ObjectAction.SetOwner action) {
    String user = requireNonNullElse(action.user(), context.frame().user());
    context.frame().actor().checkMayGiveTo(user);
    context.transaction().setOwner(oid, user);
  }

  static void checkSchemaName(String name) {
    if (name.startsWith(RESERVED_PREFIX)) {
      throw SqlError.RESERVED_NAME.because("a schema cannot be named " + quote(name)
          + ": names that start with pg_ are the system's");
    }
  }

  static BelfryException wrongKind(CatalogObject object, ObjectKind wanted) {
    return SqlError.WRONG_OBJECT_TYPE.because(quote(object.name()) + " is no " + wanted);
  }

  private CatalogObject temporarySchema() {
    context.frame().actor().checkInDatabase(Privilege.TEMPORARY);
    String name = context.frame().environment().useTemporarySchema();
    return namespaces()
        .named(name)
        .orElseGet(() -> context
            .transaction()
            .create(ObjectDefinition.of(CatalogObject.SCHEMA, CatalogObject.NO_SCHEMA, name)));
  }
}
