package dev.belfry.engine.catalog;

import com.google.common.collect.Maps;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.spi.codec.RowSlots;
import dev.belfry.spi.codec.TableLayout;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A table with its trees and sequences. Any change to it makes a new entry. */
public final class TableEntry {
  private final TableIdentity identity;
  private final long treeId;
  private final TableLayout layout;
  private final List<IndexEntry> indexes;

  /** By the number of a serial column, the OID of its sequence. */
  private final Map<Integer, Long> serials;

  private final List<Index> allIndexes;

  TableEntry(
      TableIdentity identity,
      long treeId,
      TableLayout layout,
      List<IndexEntry> indexes,
      Map<Integer, Long> serials) {
    this.identity = identity;
    this.treeId = treeId;
    this.layout = layout;
    this.indexes = List.copyOf(indexes);
    this.serials = Map.copyOf(serials);
    this.allIndexes = Stream.concat(
            Stream.of(layout.index()), indexes.stream().map(IndexEntry::index))
        .toList();
  }

  /** A new, empty table, whose serial columns have no sequences yet. */
  public static TableEntry create(Table table, long schemaOid, String owner, Sequence objectIds) {
    Table.Builder numbered = table.toBuilder();
    Table plain = Table.builder(table.name()).columns(table.allColumns()).build();
    plain
        .allColumns()
        .forEach(column -> numbered.number(column.name(), plain.number(plain.position(column))));
    long treeId = objectIds.next();
    Sequence rowIds = new Sequence(objectIds.next(), 0);
    TableIdentity identity = new TableIdentity(
        ObjectRows.oidOf(rowIds.id()), schemaOid, owner, ObjectRows.oidOf(treeId), rowIds);
    return new TableEntry(identity, treeId, TableLayout.of(numbered.build()), List.of(), Map.of());
  }

  /** The same trees under another definition, which has every column that an index has. */
  public TableEntry redefinedAs(Table table, RowSlots slots) {
    TableLayout rows = TableLayout.of(table, slots);
    List<IndexEntry> rebound = indexes.stream()
        .map(entry -> entry.following(entry.index().name(), rows))
        .toList();
    Map<Integer, Long> kept = Maps.filterKeys(
        serials, number -> table.numbered(number).filter(Column::isSerial).isPresent());
    return new TableEntry(identity, treeId, rows, rebound, kept);
  }

  public TableEntry numbering(Column<?> serial, long sequenceOid) {
    Map<Integer, Long> all = new HashMap<>(serials);
    all.put(numberOf(serial), sequenceOid);
    return new TableEntry(identity, treeId, layout, indexes, all);
  }

  public TableEntry belongingTo(long schemaOid, String owner) {
    TableIdentity moved = new TableIdentity(oid(), schemaOid, owner, primaryIndexOid(), rowIds());
    return new TableEntry(moved, treeId, layout, indexes, serials);
  }

  public TableEntry renaming(IndexEntry renamed, String name) {
    List<IndexEntry> all = new ArrayList<>(indexes);
    all.set(all.indexOf(renamed), renamed.following(name, layout));
    return new TableEntry(identity, treeId, layout, all, serials);
  }

  /** The same definitions over new trees. */
  public TableEntry withNewTrees(Sequence objectIds) {
    List<IndexEntry> moved = indexes.stream()
        .map(entry -> new IndexEntry(entry.oid(), objectIds.next(), entry.layout()))
        .toList();
    return new TableEntry(identity, objectIds.next(), layout, moved, serials);
  }

  /** The same OIDs and definitions for another database, with trees and row ids of its own. */
  TableEntry copy(Sequence objectIds) {
    Sequence rowIds = new Sequence(objectIds.next(), rowIds().last());
    TableIdentity own = new TableIdentity(oid(), schemaOid(), owner(), primaryIndexOid(), rowIds);
    return new TableEntry(own, treeId, layout, indexes, serials).withNewTrees(objectIds);
  }

  public TableEntry withIndex(IndexEntry added) {
    List<IndexEntry> all = new ArrayList<>(indexes);
    all.add(added);
    return new TableEntry(identity, treeId, layout, all, serials);
  }

  public TableEntry withoutIndex(IndexEntry dropped) {
    List<IndexEntry> rest = new ArrayList<>(indexes);
    rest.remove(dropped);
    return new TableEntry(identity, treeId, layout, rest, serials);
  }

  /** A table keeps it for life, and its copy in another database has it too. */
  public long oid() {
    return identity.oid();
  }

  /** Its own OID, and those of its indexes. */
  public List<Long> oids() {
    return Stream.concat(
            Stream.of(oid(), identity.primaryIndexOid()), indexes.stream().map(IndexEntry::oid))
        .toList();
  }

  /** Its schema, the objects that define its columns' types, and the sequences that number them. */
  public List<Long> dependencies() {
    return Stream.of(List.of(schemaOid()), typesOf(table().allColumns()), serials.values())
        .flatMap(Collection::stream)
        .distinct()
        .toList();
  }

  /** The objects that define the types of these columns. */
  public static List<Long> typesOf(List<Column<?>> columns) {
    return columns.stream()
        .flatMap(column -> column.customType().stream())
        .flatMap(type -> type.definingObject().stream().boxed())
        .distinct()
        .toList();
  }

  public long schemaOid() {
    return identity.schemaOid();
  }

  public String owner() {
    return identity.owner();
  }

  public long primaryIndexOid() {
    return identity.primaryIndexOid();
  }

  /** What it is found and locked by. */
  public String key() {
    return table().lookupName();
  }

  /** The tree that holds the rows. */
  public long treeId() {
    return treeId;
  }

  /** The same instance for as long as the table keeps its name, columns and key. */
  public TableLayout layout() {
    return layout;
  }

  public Table table() {
    return layout.table();
  }

  public String name() {
    return table().name();
  }

  /** The secondary indexes. */
  public List<IndexEntry> indexes() {
    return indexes;
  }

  /** The definitions of the primary index and then the secondary ones. */
  public List<Index> allIndexes() {
    return allIndexes;
  }

  /** The secondary index of this name. Fails if there is none. */
  public IndexEntry index(String name) {
    for (IndexEntry entry : indexes) {
      if (entry.index().name().equals(name)) {
        return entry;
      }
    }
    throw new BelfryException(
        SqlState.UNKNOWN_OBJECT, "table \"%s\" has no index \"%s\"".formatted(name(), name));
  }

  public List<Long> treeIds() {
    return Stream.concat(Stream.of(treeId), indexes.stream().map(IndexEntry::treeId))
        .toList();
  }

  /** Numbers the rows while it has no primary key. */
  public Sequence rowIds() {
    return identity.rowIds();
  }

  /** The OID of the sequence that numbers a column, or 0. */
  public long sequenceOf(Column<?> column) {
    return serials.getOrDefault(numberOf(column), 0L);
  }

  Map<Integer, Long> serials() {
    return serials;
  }

  private int numberOf(Column<?> column) {
    return table().number(table().position(column.name()));
  }
}
