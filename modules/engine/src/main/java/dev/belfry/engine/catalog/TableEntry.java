package dev.belfry.engine.catalog;

import dev.belfry.api.BelfryException;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.spi.codec.TableLayout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** A table with its trees and sequences. Any change to it makes a new entry. */
public final class TableEntry {
  /** The key of the sequence that numbers the rows of a table without a primary key. */
  static final String ROW_ID = "";

  private final TableIdentity identity;
  private final long treeId;
  private final TableLayout layout;
  private final List<IndexEntry> indexes;
  private final Map<String, Sequence> sequences;
  private final List<Index> allIndexes;

  TableEntry(
      TableIdentity identity,
      long treeId,
      TableLayout layout,
      List<IndexEntry> indexes,
      Map<String, Sequence> sequences) {
    this.identity = identity;
    this.treeId = treeId;
    this.layout = layout;
    this.indexes = List.copyOf(indexes);
    this.sequences = Map.copyOf(sequences);
    this.allIndexes = Stream.concat(
            Stream.of(layout.index()), indexes.stream().map(IndexEntry::index))
        .toList();
  }

  /** A new, empty table. */
  public static TableEntry create(Table table, String owner, Sequence objectIds) {
    long treeId = objectIds.next();
    TableIdentity identity =
        new TableIdentity(CatalogObject.PUBLIC_SCHEMA, owner, ObjectRows.oidOf(treeId));
    return new TableEntry(
        identity, treeId, TableLayout.of(table), List.of(), sequences(table, Map.of(), objectIds));
  }

  /** The same trees and sequences under a definition with more columns or a new primary key. */
  public TableEntry redefinedAs(Table table, Sequence objectIds) {
    List<IndexEntry> rebound = indexes.stream()
        .map(entry -> IndexEntry.of(entry.oid(), entry.treeId(), entry.index(), table))
        .toList();
    return new TableEntry(
        identity, treeId, TableLayout.of(table), rebound, sequences(table, sequences, objectIds));
  }

  /** The same definitions over new trees. */
  public TableEntry withNewTrees(Sequence objectIds) {
    List<IndexEntry> moved = indexes.stream()
        .map(entry -> new IndexEntry(entry.oid(), objectIds.next(), entry.layout()))
        .toList();
    return new TableEntry(identity, objectIds.next(), layout, moved, sequences);
  }

  public TableEntry withIndex(IndexEntry added) {
    List<IndexEntry> all = new ArrayList<>(indexes);
    all.add(added);
    return new TableEntry(identity, treeId, layout, all, sequences);
  }

  public TableEntry withoutIndex(IndexEntry dropped) {
    List<IndexEntry> rest = new ArrayList<>(indexes);
    rest.remove(dropped);
    return new TableEntry(identity, treeId, layout, rest, sequences);
  }

  /** It is drawn from the sequence of row ids, which a table keeps for life. */
  public long oid() {
    return ObjectRows.oidOf(rowIds().id());
  }

  /** Its own OID, and those of its indexes. */
  public List<Long> oids() {
    return Stream.concat(
            Stream.of(oid(), identity.primaryIndexOid()), indexes.stream().map(IndexEntry::oid))
        .toList();
  }

  /** Its schema, and the objects that define its columns' types. */
  public List<Long> dependencies() {
    return Stream.concat(Stream.of(identity.schemaOid()), typesOf(table().columns()).stream())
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

  TableIdentity identity() {
    return identity;
  }

  /** The tree that holds the rows. */
  public long treeId() {
    return treeId;
  }

  /** The same instance for as long as the table keeps its columns, key and sequences. */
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

  public Sequence rowIds() {
    return Objects.requireNonNull(sequences.get(ROW_ID));
  }

  public Sequence sequenceOf(Column<?> serial) {
    return Objects.requireNonNull(sequences.get(serial.name()));
  }

  Map<String, Sequence> sequences() {
    return sequences;
  }

  private static Map<String, Sequence> sequences(
      Table table, Map<String, Sequence> existing, Sequence objectIds) {
    Map<String, Sequence> all = new HashMap<>(existing);
    Stream.concat(
            Stream.of(ROW_ID), table.columns().stream().filter(Column::isSerial).map(Column::name))
        .forEach(name -> all.computeIfAbsent(name, absent -> new Sequence(objectIds.next(), 0)));
    return all;
  }
}
