package dev.belfry.sql.catalog;

import dev.belfry.api.CatalogObject;
import dev.belfry.api.Column;
import dev.belfry.api.Table;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.EnumType;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TypeIdentity;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The enums, composite types and tables' row types of a database, as one statement sees them. Each
 * is made once for the statement, so no cache outlives the bundles of its fields' types.
 *
 * <p>A type's OID is that of its object, with one bit added for a table's row and one for an array.
 */
final class DefinedTypes {
  private static final int FIRST_OID = 16_384;
  private static final int TABLE_ROW = 1 << 28;
  private static final int ARRAY = 1 << 29;

  private final StatementCatalog catalog;
  private final Map<Long, Optional<SqlType>> byObject = new HashMap<>(0);

  DefinedTypes(StatementCatalog catalog) {
    this.catalog = catalog;
  }

  static boolean mayHave(int typeOid) {
    return typeOid >= FIRST_OID && typeOid < 2 * ARRAY;
  }

  static long objectOf(int typeOid) {
    return typeOid & (TABLE_ROW - 1);
  }

  Optional<SqlType> withOid(int oid) {
    if (!mayHave(oid)) {
      return Optional.empty();
    }
    Optional<SqlType> known = byObject.get(objectOf(oid));
    return (known != null ? known : catalog.object(objectOf(oid)).flatMap(this::of))
        .flatMap(type -> (oid & ARRAY) == 0 ? Optional.of(type) : type.array())
        .filter(type -> type.oid() == oid);
  }

  Optional<SqlType> named(long schemaOid, String name) {
    return catalog.objects(TypeDefinition.KIND, schemaOid, name).stream()
        .findAny()
        .or(() -> catalog.objects(CatalogObject.TABLE, schemaOid, name).stream().findAny())
        .or(() -> catalog.objects(CatalogObject.VIEW, schemaOid, name).stream().findAny())
        .flatMap(this::of)
        .or(() -> name.startsWith("_")
            ? named(schemaOid, name.substring(1)).flatMap(SqlType::array)
            : Optional.empty());
  }

  /** Nothing for another kind of object, or if the bundle of a field's type is absent. */
  Optional<SqlType> of(CatalogObject object) {
    Optional<SqlType> type = byObject.get(object.oid());
    if (type == null) {
      if (object.oid() >= TABLE_ROW) {
        throw SqlError.LIMIT_EXCEEDED.because(
            "an object that is a type has an OID below " + TABLE_ROW);
      }
      type = switch (object.kind()) {
        case TypeDefinition.KIND -> defined(object, TypeDefinition.of(object));
        case CatalogObject.TABLE -> Optional.of(rowOf(object));
        case CatalogObject.VIEW ->
          composite(
              identityOf(object, (int) object.oid() | TABLE_ROW, 0),
              ViewDefinition.of(object).columns());
        default -> Optional.empty();
      };
      byObject.put(object.oid(), type);
    }
    return type;
  }

  private Optional<SqlType> defined(CatalogObject object, TypeDefinition definition) {
    TypeIdentity identity = identityOf(object, (int) object.oid(), definition.revision());
    if (definition instanceof TypeDefinition.Labels enumeration) {
      return Optional.of(new EnumType(identity, enumeration.labels()));
    } else if (definition instanceof TypeDefinition.Domain domain) {
      return catalog
          .type(domain.baseOid())
          .map(over -> new DomainType(object, identity, domain, over));
    }
    return composite(identity, ((TypeDefinition.Attributes) definition).attributes());
  }

  private Optional<SqlType> composite(
      TypeIdentity identity, List<TypeDefinition.Attribute> attributes) {
    List<RowType.Field> fields = new ArrayList<>();
    for (TypeDefinition.Attribute attribute : attributes) {
      SqlType type = catalog.type(attribute.typeOid()).orElse(null);
      if (type == null) {
        return Optional.empty();
      }
      fields.add(new RowType.Field(attribute.name(), type, attribute.modifier()));
    }
    return Optional.of(RowType.named(identity, fields));
  }

  private RowType rowOf(CatalogObject object) {
    Table table = catalog.table(object.oid(), false).get(0).table();
    List<RowType.Field> fields = new ArrayList<>();
    for (Column<?> column : table.columns()) {
      SqlType type = catalog.typeOf(column);
      fields.add(new RowType.Field(column.name(), type, type.modifierOf(column)));
    }
    Map<Integer, Integer> domains = new HashMap<>();
    for (TableRule rule : TableRule.of(object.oid(), catalog.reader())) {
      if (rule.definition() instanceof RuleDefinition.OfDomain declared) {
        table
            .numbered(declared.column())
            .ifPresent(column -> domains.put(table.columns().indexOf(column), declared.typeOid()));
      }
    }
    return RowType.named(identityOf(object, (int) object.oid() | TABLE_ROW, 0), fields, domains);
  }

  private TypeIdentity identityOf(CatalogObject object, int oid, int revision) {
    return new TypeIdentity(
        object.name(),
        catalog.namespaces().spelled(object, catalog.schemas(null).contains(object.schemaOid())),
        oid,
        oid | ARRAY,
        object.oid(),
        revision);
  }
}
