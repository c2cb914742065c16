package dev.belfry.shell.command;

import dev.belfry.api.Belfry;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Table;
import dev.belfry.shell.text.ShellFailure;
import dev.belfry.shell.text.Suggestions;
import dev.belfry.shell.text.TableNames;
import dev.belfry.shell.text.Values;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what a user has named, and suggests the nearest name when there is no such thing. */
public final class NameLookup {
  private NameLookup() {}

  /** The settings' keys. */
  public static List<String> settings(Belfry belfry) {
    return belfry.management().settings().rows().stream()
        .map(row -> String.valueOf(row.get(0)))
        .toList();
  }

  /** The tables' names. */
  public static List<String> tables(ReadTransaction transaction) {
    return transaction.tables().stream().map(Table::qualifiedName).toList();
  }

  /** The names that a scan may be given. */
  public static List<String> tablesAndIndexes(ReadTransaction transaction) {
    return Stream.concat(
            tables(transaction).stream(),
            indexes(transaction, null).stream()
                .filter(index -> !index.isPrimary())
                .map(index -> index.lookupName().replace('\0', '.')))
        .toList();
  }

  /** The index of a name; for a table's name, its primary index. */
  public static Index index(ReadTransaction transaction, String name) {
    return transaction
        .findIndex(TableNames.lookupName(transaction, name))
        .or(() -> transaction
            .findTable(TableNames.lookupName(transaction, name))
            .map(Table::primaryIndex))
        .orElseThrow(
            () -> unknown("there is no table or index", name, tablesAndIndexes(transaction)));
  }

  static Index scannable(ReadTransaction transaction, String name) {
    Index index = index(transaction, name);
    var unused = holdingRows(transaction, index.table());
    return index;
  }

  /** Fails for a partitioned table, whose rows only SQL can gather. */
  static Table holdingRows(ReadTransaction transaction, Table table) {
    if (isPartitioned(transaction, table)) {
      throw new ShellFailure("the rows of " + Values.quote(table.qualifiedName())
          + " are in its partitions. Name one of those, or use SQL.");
    }
    return table;
  }

  static boolean isPartitioned(ReadTransaction transaction, Table table) {
    String kind = CatalogObject.PARTITIONING;
    return !transaction.findObjects(kind, transaction.oidOf(table), kind).isEmpty();
  }

  static Table table(ReadTransaction transaction, String name) {
    return transaction
        .findTable(TableNames.lookupName(transaction, name))
        .orElseThrow(() -> unknown("there is no table", name, tables(transaction)));
  }

  /** The index of a name, all of the table of that name, or with null all there are. */
  static List<Index> indexes(ReadTransaction transaction, @Nullable String name) {
    if (name == null) {
      return transaction.tables().stream()
          .flatMap(table -> transaction.indexes(table).stream())
          .toList();
    }
    return transaction
        .findTable(TableNames.lookupName(transaction, name))
        .map(transaction::indexes)
        .orElseGet(() -> List.of(index(transaction, name)));
  }

  static Column<?> column(Table table, String name) {
    return table
        .findColumn(name)
        .orElseThrow(() ->
            unknown("table \"" + table.name() + "\" has no column", name, of(table.columns())));
  }

  static List<Column<?>> columns(Table table, List<String> names) {
    return names.stream().<Column<?>>map(name -> column(table, name)).toList();
  }

  static List<String> of(List<Column<?>> columns) {
    return columns.stream().map(Column::name).toList();
  }

  private static ShellFailure unknown(String what, String name, List<String> known) {
    return new ShellFailure(
        what + " " + Values.quote(name) + "." + Suggestions.nearest(name, known));
  }
}
