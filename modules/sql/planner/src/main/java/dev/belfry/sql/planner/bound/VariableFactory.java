package dev.belfry.sql.planner.bound;

import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.Table;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.bound.BoundExpression.OuterValue;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Source.TableSource;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongFunction;

/** Makes one statement's variables, each with an id of its own. */
public final class VariableFactory {
  private final Map<Variable, Variable> tableOids = new HashMap<>(0);
  private final Map<Variable, LongFunction<TableSource>> partitionSources = new HashMap<>(0);
  private int nextId;
  private int nextSlot;
  private final List<TableSource> tables = new ArrayList<>(1);

  public Variable column(String source, String name, SqlType type) {
    return new Variable(nextId++, source, name, type, SqlType.NO_MODIFIER);
  }

  /** A new variable for an expression's value. */
  public Output output(String name, BoundExpression value) {
    return new Output(new Variable(nextId++, "", name, value.type(), value.modifier()), value);
  }

  /** A new variable for values of one type, which keeps a modifier if all have it. */
  public Variable mixing(String name, List<? extends BoundExpression> values) {
    BoundExpression first = values.get(0);
    boolean alike = values.stream().allMatch(value -> value.modifier() == first.modifier());
    return new Variable(
        nextId++, "", name, first.type(), alike ? first.modifier() : SqlType.NO_MODIFIER);
  }

  /** New variables of the same types as these, under other names. */
  public List<Variable> copies(String source, List<String> names, List<Variable> originals) {
    List<Variable> copies = new ArrayList<>();
    for (Variable original : originals) {
      copies.add(new Variable(
          nextId++, source, names.get(copies.size()), original.type(), original.modifier()));
    }
    return copies;
  }

  /** A new slot for an expression's value. */
  public OuterValue outerValue(BoundExpression value) {
    return new OuterValue(nextSlot++, value.type(), value.modifier());
  }

  public int cteId() {
    return nextId++;
  }

  public TableSource table(String alias, List<Index> indexes, StatementCatalog catalog) {
    Variable row = column(alias, alias, RowHandleType.ROW_HANDLE);
    List<Variable> columns = new ArrayList<>();
    for (Column<?> column : indexes.get(0).table().allColumns()) {
      SqlType type = catalog.typeOf(column);
      columns.add(new Variable(nextId++, alias, column.name(), type, type.modifierOf(column)));
    }
    int shown = indexes.get(0).table().columns().size();
    TableSource table = new TableSource(
        alias,
        indexes,
        row,
        columns.subList(0, shown),
        columns.subList(shown, columns.size()),
        List.of(),
        null);
    tables.add(table);
    return table;
  }

  /** A table that stands for a view which its triggers write. */
  public TableSource view(
      String alias, Table shape, Source.InsteadOf view, StatementCatalog catalog) {
    TableSource plain = table(alias, List.of(shape.primaryIndex()), catalog);
    tables.remove(tables.size() - 1); // it has no rows to sample
    return new TableSource(
        alias, plain.indexes(), plain.row(), plain.columns(), List.of(), List.of(), view);
  }

  /**
   * Notes that the table just made is partitioned, and leaves ids for its partitions' hidden
   * columns.
   *
   * @param partitions makes the source of a partition, given its OID
   */
  public void partitioned(TableSource table, LongFunction<TableSource> partitions) {
    nextId += Table.MAX_COLUMNS;
    partitionSources.put(table.row(), partitions);
  }

  /** Nothing unless it is {@linkplain #partitioned partitioned}. */
  public Optional<LongFunction<TableSource>> partitionsOf(TableSource table) {
    return Optional.ofNullable(partitionSources.get(table.row()));
  }

  /** A partition that gives its parent's variables, and so can stand wherever that would. */
  public TableSource partition(TableSource parent, List<Index> indexes, StatementCatalog catalog) {
    List<Variable> hidden = new ArrayList<>();
    for (Column<?> column : indexes.get(0).table().hiddenColumns()) {
      SqlType type = catalog.typeOf(column);
      int id = parent.row().id() + 1 + parent.columns().size() + hidden.size();
      hidden.add(new Variable(id, parent.alias(), column.name(), type, type.modifierOf(column)));
    }
    TableSource partition = new TableSource(
        parent.alias(), indexes, parent.row(), parent.columns(), hidden, List.of(), null);
    tables.add(0, partition); // Estimates go by it, since its parent has no rows.
    return partition;
  }

  /** What takes a table's place once the expressions of its hidden columns are bound. */
  public TableSource computing(TableSource table, List<Output> computed) {
    TableSource known = new TableSource(
        table.alias(),
        table.indexes(),
        table.row(),
        table.columns(),
        table.hidden(),
        computed,
        null);
    tables.set(tables.lastIndexOf(table), known);
    return known;
  }

  /** The variable for {@code tableoid}, which the table's scan then gives. */
  public Variable demandTableOid(TableSource table) {
    return tableOids.computeIfAbsent(
        table.row(), row -> column(table.alias(), "tableoid", Types.OID));
  }

  public Optional<Variable> demandedTableOid(TableSource table) {
    return Optional.ofNullable(tableOids.get(table.row()));
  }

  /** The table whose column a variable is, if it is one. */
  public Optional<TableSource> tableOf(Variable variable) {
    return tables.stream()
        .filter(table -> table.positionOf(variable) >= 0
            && table.allColumns().get(table.positionOf(variable)).equals(variable))
        .findFirst();
  }
}
