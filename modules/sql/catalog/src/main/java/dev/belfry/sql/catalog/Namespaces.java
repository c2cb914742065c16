package dev.belfry.sql.catalog;

import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.collect.Lists;
import dev.belfry.api.BelfryException;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.SequenceDefinition;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.Identifiers;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds one statement's schemas and relations, along its search path. */
public final class Namespaces {
  private static final List<String> SYSTEM_SCHEMAS =
      List.of(StatementCatalog.SYSTEM_SCHEMA, "information_schema");
  private static final List<String> RELATION_KINDS = List.of(
      CatalogObject.TABLE, CatalogObject.VIEW, SequenceDefinition.KIND, CatalogObject.INDEX);

  private final StatementCatalog catalog;
  private final SearchPath path;
  private @Nullable List<CatalogObject> searched;

  Namespaces(StatementCatalog catalog, SearchPath path) {
    this.catalog = catalog;
    this.path = path;
  }

  public static boolean isSystem(String schema) {
    return SYSTEM_SCHEMAS.contains(schema);
  }

  public SearchPath path() {
    return path;
  }

  /** The schema of just this name, if the database has it. */
  public Optional<CatalogObject> named(String name) {
    return catalog.objects(CatalogObject.SCHEMA, CatalogObject.NO_SCHEMA, name).stream()
        .findAny();
  }

  /** Where a name is looked for, in order: in the schema that is given, or on the path. */
  public List<CatalogObject> schemas(@Nullable String qualifier) {
    if (qualifier == null) {
      if (searched == null) {
        searched = path.searched().stream()
            .flatMap(name -> named(name).stream())
            .filter(this::isUsable)
            .toList();
      }
      return searched;
    }
    String name = path.resolve(qualifier);
    return isSystem(name)
        ? List.of()
        : List.of(usable(named(name).orElseThrow(() -> noSchema(name))));
  }

  /** The same by OID. A stored text still finds what has moved out of a schema that is now gone. */
  List<Long> schemaOids(@Nullable String qualifier) {
    List<Long> recalled = recalled(qualifier);
    return recalled.isEmpty() ? Lists.transform(schemas(qualifier), CatalogObject::oid) : recalled;
  }

  /** The names on the path that are those of schemas. The first is where objects are created. */
  public List<String> existing() {
    return path.schemas().stream()
        .filter(name -> isSystem(name)
            || name.equals(SearchPath.TEMPORARY)
            || named(name).filter(this::isUsable).isPresent())
        .toList();
  }

  /** The table, view, sequence or index that a name means. A schema that is absent has none. */
  public Optional<CatalogObject> findRelation(@Nullable String qualifier, String name) {
    boolean isAbsent = qualifier != null
        && recalled(qualifier).isEmpty()
        && named(path.resolve(qualifier)).isEmpty();
    for (long schemaOid : isAbsent ? List.<Long>of() : schemaOids(qualifier)) {
      for (String kind : RELATION_KINDS) {
        List<CatalogObject> found = catalog.objects(kind, schemaOid, name);
        if (!found.isEmpty()) {
          return Optional.of(found.get(0));
        }
      }
    }
    return Optional.empty();
  }

  public CatalogObject relation(@Nullable String qualifier, String name) {
    return findRelation(qualifier, name)
        .orElseThrow(() -> SqlError.UNKNOWN_TABLE.because("there is no table "
            + quote(qualifier == null ? name : path.resolve(qualifier) + "." + name)));
  }

  /** An object's name as a statement must write it, which is bare if that means it. */
  public String spelled(CatalogObject object, boolean isVisible) {
    String name = Identifiers.spelled(object.name());
    return isVisible
        ? name
        : catalog
            .object(object.schemaOid())
            .map(schema -> Identifiers.spelled(schema.name()) + "." + name)
            .orElse(name);
  }

  /** The schemas that a stored text searched when it was written; none for any other text. */
  private List<Long> recalled(@Nullable String qualifier) {
    FixedNames fixed = catalog.fixedNames();
    return fixed == null
        ? List.of()
        : (qualifier == null ? path.searched() : List.of(path.resolve(qualifier)))
            .stream()
                .flatMap(name -> Stream.ofNullable(
                    fixed.recall(CatalogObject.SCHEMA, CatalogObject.NO_SCHEMA, name)))
                .flatMap(List::stream)
                .toList();
  }

  /** A session's temporary schema is open to each role that it takes. */
  private boolean isUsable(CatalogObject schema) {
    return SearchPath.isTemporary(schema.name())
        || catalog.allows(path.actor(), schema, Privilege.USAGE);
  }

  private CatalogObject usable(CatalogObject schema) {
    if (!isUsable(schema)) {
      throw Actor.denied(schema.kind(), schema.name());
    }
    return schema;
  }

  public static BelfryException noSchema(String name) {
    return SqlError.UNKNOWN_SCHEMA.because("there is no schema " + quote(name));
  }
}
