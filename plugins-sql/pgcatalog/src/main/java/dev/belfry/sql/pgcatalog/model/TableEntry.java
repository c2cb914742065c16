package dev.belfry.sql.pgcatalog.model;

import dev.belfry.api.CatalogObject;
import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.Scan;
import dev.belfry.api.Table;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.catalog.ViewDefinition;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.Deferral;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

public final class TableEntry extends RelationEntry {
  private static final int MAX_NAME_CHARS = 63;

  private final Table table;

  TableEntry(Inventory inventory, CatalogObject object, Table table) {
    super(inventory, object);
    this.table = table;
  }

  public Table table() {
    return table;
  }

  @Override
  public char kind() {
    return query().isPresent() ? 'm' : new Partitions(this).partitioning().isPresent() ? 'p' : 'r';
  }

  @Override
  public Optional<CatalogObject> query() {
    return inventory
        .transaction()
        .findObjects(ViewDefinition.MATERIALIZATION, oid(), ViewDefinition.MATERIALIZATION)
        .stream()
        .findAny();
  }

  @Override
  List<ColumnEntry> describeColumns() {
    List<ColumnEntry> columns = new ArrayList<>();
    for (Column<?> column : table.columns()) {
      SqlType type = inventory.catalog().typeOf(column);
      Optional<SqlType> domain = domainOf(table.number(columns.size()));
      columns.add(new ColumnEntry(
          this,
          table.number(columns.size()),
          column.name(),
          domain.orElse(type),
          domain.isPresent() ? SqlType.NO_MODIFIER : type.modifierOf(column),
          !column.isNullable(),
          column));
    }
    return columns;
  }

  @Override
  public Stream<IndexEntry> indexes() {
    return inventory.transaction().indexes(table).stream()
        .filter(index -> !index.isPrimary() || !index.keys().isEmpty())
        .flatMap(index ->
            inventory
                .transaction()
                .findObjects(CatalogObject.INDEX, schemaOid(), index.name())
                .stream()
                .map(object -> new IndexEntry(this, object, index)));
  }

  @Override
  public Stream<ConstraintEntry> constraints() {
    List<ConstraintEntry> all = new ArrayList<>();
    for (ColumnEntry column : columns()) {
      if (column.isRequired()) {
        all.add(notNull(column));
      }
    }
    indexes()
        .filter(index -> index.index().isPrimary())
        .forEach(index -> all.add(ConstraintEntry.of(
            this,
            index.oid(),
            index.name(),
            new RuleDefinition.Key(
                index.oid(), index.keyColumns(), true, Deferral.NOT_DEFERRABLE))));
    for (TableRule rule : rules()) {
      if (rule.isConstraint()
          && !(rule.definition() instanceof RuleDefinition.NotNull
              || rule.definition() instanceof RuleDefinition.OfDomain)) {
        all.add(ConstraintEntry.of(this, rule.oid(), rule.name(), rule.definition()));
      }
    }
    return all.stream();
  }

  /** The engine's count, which is that of the newest commit. */
  public long rows() {
    return inventory.transaction().estimate(Scan.of(table));
  }

  /** Those of its rows, which lie in its primary index. */
  public long bytes() {
    return bytesOf(table.primaryIndex());
  }

  long bytesOf(Index index) {
    return inventory.transaction().statistics(index).get(0, "bytes") instanceof Number bytes
        ? bytes.longValue()
        : 0;
  }

  Optional<RelationEntry> index(CatalogObject object) {
    return inventory.transaction().indexes(table).stream()
        .filter(index -> index.name().equals(object.name()))
        .findAny()
        .map(index -> new IndexEntry(this, object, index));
  }

  int numberOf(Column<?> column) {
    return table.number(table.position(column.name()));
  }

  private Optional<SqlType> domainOf(int number) {
    return rules().stream()
        .flatMap(
            rule -> rule.definition() instanceof RuleDefinition.OfDomain of && of.column() == number
                ? inventory.catalog().type(of.typeOid()).stream()
                : Stream.empty())
        .findAny();
  }

  private ConstraintEntry notNull(ColumnEntry column) {
    RuleDefinition definition = new RuleDefinition.NotNull(column.number());
    return rules().stream()
        .filter(rule -> rule.definition().equals(definition))
        .findAny()
        .map(rule -> ConstraintEntry.of(this, rule.oid(), rule.name(), definition))
        .orElseGet(() ->
            ConstraintEntry.of(this, column.partOid(), notNullName(column.name()), definition));
  }

  /** A partition's is its parent's. The longer of the two names gives way, until the whole fits. */
  private String notNullName(String column) {
    TableEntry parent = new Partitions(this)
        .parentOid()
        .flatMap(oid -> inventory.relation(oid, TableEntry.class))
        .orElse(null);
    if (parent != null
        && parent.table.findColumn(column).filter(one -> !one.isNullable()).isPresent()) {
      return parent.notNullName(column);
    }
    int room = MAX_NAME_CHARS - "__not_null".length();
    int forColumn = Math.min(column.length(), Math.max(room / 2, room - name().length()));
    return name().substring(0, Math.min(name().length(), room - forColumn)) + "_"
        + column.substring(0, forColumn) + "_not_null";
  }
}
