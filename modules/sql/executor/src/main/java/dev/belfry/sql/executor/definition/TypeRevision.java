package dev.belfry.sql.executor.definition;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.util.Objects.requireNonNull;

import dev.belfry.api.CatalogObject;
import dev.belfry.api.Column;
import dev.belfry.api.ObjectLock;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.Partitioning;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.catalog.TypeDefinition;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.EnumLabel;
import dev.belfry.sql.spi.type.EnumType;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.RowValue;
import dev.belfry.sql.spi.type.SqlArray;
import dev.belfry.sql.spi.type.SqlType;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/**
 * A change to a type that reaches its stored values. They are kept as texts, so that they can be
 * read without SQL, and are therefore all written anew. It holds the type, and each that contains
 * it, exclusively.
 */
final class TypeRevision {
  private final TypeDefinitions types;
  private final WriteTransaction transaction;
  private final CatalogObject changed;
  private final Map<Long, CatalogObject> affected = new LinkedHashMap<>();
  private final Set<String> tables = new TreeSet<>();

  TypeRevision(TypeDefinitions types, CatalogObject changed) {
    this.types = types;
    this.transaction = types.transaction();
    this.changed = changed;
    collect(changed.oid());
  }

  /** Gives the type a definition and a name, and converts every column that holds it. */
  void make(TypeDefinition definition, String name) {
    StatementCatalog before = types.catalog().anew();
    List<Table> stored = tables.stream()
        .map(table -> transaction.lockForDefining(transaction.table(table)))
        .toList();
    stored.forEach(table -> table.allColumns().forEach(before::typeOf));
    affected.forEach((oid, type) -> transaction.replace(
        oid,
        oid == changed.oid()
            ? definition.revised().named(type.schemaOid(), name)
            : TypeDefinition.of(type).revised().named(type.schemaOid(), type.name())));
    StatementCatalog after = types.catalog().anew();
    for (Table table : stored) {
      for (Column<?> column : table.allColumns()) {
        SqlType from = before.typeOf(column);
        if (definerOf(column).filter(affected::containsKey).isPresent()) {
          checkPartitionsNothing(table, column);
          convert(table, column, from, after.typeOf(column));
        }
      }
    }
  }

  void checkNotStored() {
    if (!tables.isEmpty()) {
      throw SqlError.NOT_SUPPORTED.because(
          "changing the type of an attribute is not supported while table %s holds it"
              .formatted(quote(transaction.table(tables.iterator().next()).name())));
    }
  }

  void checkNotWithinItself(List<TypeDefinition.Attribute> attributes) {
    if (attributes.stream()
        .flatMap(one -> one.definingObject().stream())
        .anyMatch(affected::containsKey)) {
      throw SqlError.BAD_DEFINITION.because(
          "type " + quote(changed.name()) + " cannot contain itself");
    }
  }

  void checkUsable() {
    affected.keySet().forEach(types::checkUsable);
  }

  /** The bounds of partitions are texts too, and are not converted. */
  private void checkPartitionsNothing(Table table, Column<?> column) {
    if (Partitioning.of(transaction, transaction.oidOf(table))
        .filter(one -> one.keyOf(table).contains(column))
        .isPresent()) {
      throw SqlError.NOT_SUPPORTED.because("this change of a type is not supported while table "
          + quote(table.name()) + " is partitioned by it");
    }
  }

  private void collect(long oid) {
    if (affected.putIfAbsent(oid, transaction.lockObject(oid, ObjectLock.EXCLUSIVE)) != null) {
      return;
    }
    for (CatalogObject dependant : transaction.dependants(oid)) {
      if (dependant.kind().equals(TypeDefinition.KIND)) {
        collect(dependant.oid());
      } else if (dependant.kind().equals("table")) {
        transaction.findTable(dependant.oid()).map(Table::lookupName).ifPresent(tables::add);
      }
    }
  }

  private void convert(Table table, Column<?> old, SqlType from, SqlType to) {
    Column<?> bare = to.column(old.name(), SqlType.NO_MODIFIER);
    UnaryOperator<Object> conversion = stored ->
        requireNonNull(to.toEngine(converted(requireNonNull(from.fromEngine(stored)), to), bare));
    Column<?> column = old.defaultValue().isPresent()
        ? withDefault(bare, conversion.apply(old.defaultValue().get()))
        : old.isHidden() ? bare.hidden() : bare;
    transaction.convertColumn(table, old.isNullable() ? column : column.notNull(), conversion);
  }

  /** Labels keep their sort keys, and attributes their names. */
  private static Object converted(Object value, SqlType to) {
    if (to instanceof EnumType enumeration) {
      List<EnumLabel> labels = enumeration.labels();
      return labels.get(Collections.binarySearch(
          labels, (EnumLabel) value, Comparator.comparing(EnumLabel::sortKey)));
    } else if (to instanceof RowType composite) {
      RowValue row = (RowValue) value;
      return composite.valueOf(composite.fields().stream()
          .map(field -> {
            int at = row.type().positionOf(field.name());
            Object part = at < 0 ? null : row.get(at);
            return part == null ? null : converted(part, field.type());
          })
          .toArray());
    }
    return to.element()
        .<Object>map(element -> SqlArray.of((List<?>) value).map(item -> converted(item, element)))
        .orElse(value);
  }

  private static Optional<Long> definerOf(Column<?> column) {
    return column
        .customType()
        .flatMap(type -> type.definingObject().stream().boxed().findAny());
  }

  private static <T> Column<T> withDefault(Column<T> column, Object value) {
    return column.withDefault(column.fit(value));
  }
}
