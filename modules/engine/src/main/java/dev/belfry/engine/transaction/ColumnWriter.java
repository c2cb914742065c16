package dev.belfry.engine.transaction;

import dev.belfry.api.BelfryException;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.Column;
import dev.belfry.api.ObjectLock;
import dev.belfry.api.Row;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.engine.catalog.SequenceEntry;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.spi.codec.RowSlots;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Changes a table's columns and its primary key. Each method returns the new definition. After a
 * failure the caller goes back to a {@linkplain Workspace#mark mark}.
 */
public final class ColumnWriter {
  private final Workspace workspace;
  private final DefinitionWriter definitions;
  private final TableEntry table;
  private final Table old;

  public ColumnWriter(Workspace workspace, Table definition) {
    this.workspace = workspace;
    this.definitions = new DefinitionWriter(workspace);
    this.table = definitions.exclusive(definition);
    this.old = table.table();
  }

  public Table add(Column<?> column, ZonedDateTime now) {
    definitions.holdTypesOf(List.of(column));
    RowSlots slots = table.layout().slots();
    Table wider = old.toBuilder()
        .columns(column)
        .number(column.name(), slots.nextNumber(column))
        .build();
    TableEntry widened = definitions.withSequences(table.redefinedAs(wider, slots.adding(column)));
    if (isWrittenIntoOldRows(column)) {
      rewrite(widened, new RowEncoder(workspace, now));
    } else {
      definitions.redefine(table, widened);
    }
    if (column.isHidden()) {
      return announce(false, false);
    }
    return announce(isComputed(column) || column.defaultValue().isPresent(), false);
  }

  /** Takes the indexes and the primary key that have the column along, and its sequences. */
  public Table drop(String name) {
    Column<?> column = old.column(name);
    if (old.primaryKey().contains(column)) {
      return new ColumnWriter(workspace, dropPrimaryKey()).drop(name);
    }
    table.indexes().stream()
        .filter(index -> index.columns().contains(column))
        .forEach(index -> definitions.drop(index.index()));
    TableEntry rest = definitions.exclusive(old);
    int number = old.number(old.position(name));
    definitions.redefine(
        rest,
        rest.redefinedAs(
            old.toBuilder().without(name).build(), rest.layout().slots().dropping(number, column)));
    for (CatalogObject sequence : new SequenceWriter(workspace).ownedBy(table)) {
      if (SequenceEntry.of(sequence).definition().columnNumber() == number) {
        new ObjectWriter(workspace).drop(sequence.oid());
      }
    }
    return announce(!column.isHidden(), false);
  }

  public Table alter(String name, Column<?> wanted) {
    Column<?> column = old.column(name);
    if (!column.typeName().equals(wanted.typeName()) || column.isHidden() != wanted.isHidden()) {
      throw new BelfryException(
          SqlState.TYPE_MISMATCH,
          "column \"%s\" must be converted to become of type %s"
              .formatted(name, wanted.typeName()));
    }
    if (wanted.isNullable() && old.primaryKey().contains(column)) {
      throw new BelfryException(
          SqlState.INVALID_DEFINITION,
          "column \"%s\" is in the primary key, so it cannot take NULL".formatted(name));
    }
    Table altered = old.toBuilder().replace(name, wanted).build();
    RowSlots slots = table.layout().slots();
    // Both a row and an index's key have a flag only for a column that may be NULL.
    if (column.isNullable() == wanted.isNullable()) {
      definitions.redefine(table, definitions.withSequences(table.redefinedAs(altered, slots)));
    } else {
      rewrite(
          definitions.withSequences(table.redefinedAs(altered, slots.rewritten())),
          new RowEncoder(workspace));
    }
    return announce(!name.equals(wanted.name()), false);
  }

  /** Has a serial column draw from a given sequence. */
  public Table numberFrom(Column<?> serial, long sequenceOid) {
    var unused = workspace.draws().definition(sequenceOid); // fails unless it is a sequence
    new ObjectWriter(workspace).lock(sequenceOid, ObjectLock.USE);
    Table numbered = new ColumnWriter(workspace, old).alter(serial.name(), serial.withoutDefault());
    TableEntry before = definitions.exclusive(numbered);
    Table altered = numbered.toBuilder().replace(serial.name(), serial).build();
    definitions.redefine(
        before,
        before.redefinedAs(altered, before.layout().slots()).numbering(serial, sequenceOid));
    return announce(false, false);
  }

  public Table convert(Column<?> column, Function<Row, @Nullable Object> value) {
    int position = old.position(column.name());
    definitions.holdTypesOf(List.of(column));
    if (table.allIndexes().stream()
        .flatMap(index -> index.keys().stream())
        .anyMatch(key -> key.column().name().equals(column.name()))) {
      var unused = column.asc(); // fails if it can no longer be a key
    }
    Table converted = old.toBuilder().replace(column.name(), column).build();
    rewrite(
        definitions.withSequences(
            table.redefinedAs(converted, table.layout().slots().rewritten())),
        new RowEncoder(workspace).converting(position, (row, out) -> {
          Object made = value.apply(row);
          out.set(position, made == null ? null : column.fit(made));
        }));
    return announce(!column.isHidden(), old.primaryKey().contains(old.column(column.name())));
  }

  public Table rewrite(UnaryOperator<Row> change) {
    rewrite(
        table.redefinedAs(old, table.layout().slots().rewritten()),
        new RowEncoder(workspace).converting(-1, (row, out) -> {
          Row changed = change.apply(row);
          out.clear();
          for (int position = 0; position < old.allColumns().size(); position++) {
            if (changed.isSet(position)) {
              out.set(position, changed.get(position));
            }
          }
        }));
    // The change may be to a key, and an event cannot tell which row that was.
    return announce(true, true);
  }

  public Table addPrimaryKey(List<? extends Column<?>> key) {
    if (!old.primaryKey().isEmpty() || key.isEmpty()) {
      throw new BelfryException(
          SqlState.INVALID_DEFINITION,
          key.isEmpty()
              ? "a primary key needs a column"
              : "table \"%s\" already has a primary key".formatted(old.name()));
    }
    Table keyed = old.toBuilder().primaryKey(key).build();
    rewrite(table.redefinedAs(keyed, table.layout().slots()), new RowEncoder(workspace));
    return announce(true, true);
  }

  public Table dropPrimaryKey() {
    if (old.primaryKey().isEmpty()) {
      throw new BelfryException(
          SqlState.UNKNOWN_OBJECT, "table \"%s\" has no primary key".formatted(old.name()));
    }
    new ObjectWriter(workspace)
        .dropPartsOf(
            List.of(table.primaryIndexOid()),
            CatalogObject.INDEX,
            old.primaryIndex().name());
    Table keyless = old.toBuilder().primaryKey().build();
    rewrite(
        table.redefinedAs(keyless, table.layout().slots().rewritten()), new RowEncoder(workspace));
    definitions.resetPrimaryName(keyless);
    return announce(true, true);
  }

  /** Old rows read a constant default as they are; any other must be written into each, or fail. */
  static boolean isWrittenIntoOldRows(Column<?> added) {
    return isComputed(added) || (!added.isNullable() && added.defaultValue().isEmpty());
  }

  private static boolean isComputed(Column<?> column) {
    return column.isSerial() || column.defaultsToNow();
  }

  private void rewrite(TableEntry after, RowEncoder encoder) {
    new TableRebuild(workspace, table, after).convert(encoder);
  }

  private Table announce(boolean rowsChanged, boolean keysChanged) {
    return definitions.announce(table.key(), rowsChanged, keysChanged);
  }
}
