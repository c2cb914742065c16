package dev.belfry.sql.pgcatalog.model;

import static dev.belfry.sql.spi.type.Identifiers.spelled;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.belfry.api.CatalogObject;
import dev.belfry.sql.catalog.PrintedSql;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.SearchPath;
import dev.belfry.sql.catalog.Securable;
import dev.belfry.sql.catalog.StoredExpression;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.catalog.TableTrait;
import dev.belfry.sql.catalog.ViewDefinition;
import dev.belfry.sql.spi.type.ObjectNames;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What {@code pg_class} has a row for. */
public abstract class RelationEntry implements Entry {
  final Inventory inventory;
  private final long oid;
  private final String name;
  private final long schemaOid;
  private final String owner;
  private @Nullable List<TableRule> rules;
  private @Nullable List<ColumnEntry> columns;

  RelationEntry(Inventory inventory, long oid, String name, long schemaOid, String owner) {
    this.inventory = inventory;
    this.oid = oid;
    this.name = name;
    this.schemaOid = schemaOid;
    this.owner = owner;
  }

  RelationEntry(Inventory inventory, CatalogObject object) {
    this(inventory, object.oid(), object.name(), object.schemaOid(), object.owner());
  }

  @Override
  public final long oid() {
    return oid;
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final long schemaOid() {
    return schemaOid;
  }

  public final String schemaName() {
    return inventory.schemaName(schemaOid);
  }

  public final String owner() {
    return owner;
  }

  /** The letter of {@code relkind}. */
  public abstract char kind();

  abstract List<ColumnEntry> describeColumns();

  /** Whether its kind is among some letters. */
  public final boolean isOneOf(String kinds) {
    return kinds.indexOf(kind()) >= 0;
  }

  public final boolean isTemporary() {
    return SearchPath.isTemporary(schemaName());
  }

  /** As a statement would write it under the session's search path. */
  public final String spelling() {
    return inventory
        .context()
        .names()
        .nameOf(ObjectNames.Kind.RELATION, oid)
        .orElseGet(() -> inventory.qualified(this));
  }

  public final List<ColumnEntry> columns() {
    columns = columns == null ? describeColumns() : columns;
    return columns;
  }

  /** Its columns, and one for each number between theirs that a dropped column had. */
  public final List<ColumnEntry> columnsWithDropped() {
    List<ColumnEntry> all = new ArrayList<>();
    for (ColumnEntry column : columns()) {
      while (all.size() + 1 < column.number()) {
        all.add(ColumnEntry.dropped(this, all.size() + 1));
      }
      all.add(column);
    }
    return all;
  }

  public final Optional<ColumnEntry> column(int number) {
    return columns().stream().filter(column -> column.number() == number).findAny();
  }

  /** The names of some of its columns, as a statement lists them. */
  public final String columnList(List<Integer> numbers) {
    return numbers.stream()
        .flatMap(number -> column(number).stream())
        .map(column -> spelled(column.name()))
        .collect(joining(", "));
  }

  /** The type of its rows, if it has one. */
  public final Optional<SqlType> rowType() {
    return inventory.transaction().findObject(oid).flatMap(inventory.catalog()::typeDefinedBy);
  }

  /** Whether the user has any right to it. */
  public final boolean isAccessible() {
    boolean isOfOtherSession = isTemporary()
        && !schemaName().equals(inventory.catalog().namespaces().path().temporary());
    return !isOfOtherSession
        && inventory
            .rights()
            .hasAny(
                oid,
                owner,
                kind() == 'S'
                    ? Securable.SEQUENCE
                    : kind() == 'c' ? Securable.TYPE : Securable.TABLE);
  }

  public final Inventory inventory() {
    return inventory;
  }

  public final boolean has(TableTrait trait) {
    return trait.isOn(inventory.transaction(), oid);
  }

  /** The object that holds its query, if it is a view of either kind. */
  public Optional<CatalogObject> query() {
    return Optional.empty();
  }

  public final Optional<PrintedSql> queryText() {
    return query()
        .map(ViewDefinition::of)
        .map(view ->
            inventory.session().printQuery(view, Lists.transform(columns(), ColumnEntry::name)));
  }

  public final Map<String, String> options() {
    return query().map(ViewDefinition::of).map(ViewDefinition::options).orElse(Map.of());
  }

  public boolean isUpdatable() {
    return this instanceof TableEntry && query().isEmpty();
  }

  public Stream<IndexEntry> indexes() {
    return Stream.empty();
  }

  public Stream<ConstraintEntry> constraints() {
    return Stream.empty();
  }

  public final Stream<TriggerEntry> triggers() {
    return rules().stream()
        .filter(rule -> rule.definition() instanceof RuleDefinition.Trigger)
        .map(rule -> new TriggerEntry(this, rule));
  }

  /** In PostgreSQL, a foreign key is a trigger on each of its tables. */
  public final boolean hasTriggers() {
    return rules().stream()
            .anyMatch(rule -> rule.definition() instanceof RuleDefinition.Trigger
                || rule.definition() instanceof RuleDefinition.ForeignKey)
        || !TableRule.referringTo(oid, inventory.transaction()).isEmpty();
  }

  final List<TableRule> rules() {
    rules = rules == null ? TableRule.of(oid, inventory.transaction()) : rules;
    return rules;
  }

  final Optional<RuleDefinition.Computation> computationOf(int column) {
    return rules().stream()
        .map(TableRule::definition)
        .filter(RuleDefinition.Computation.class::isInstance)
        .map(RuleDefinition.Computation.class::cast)
        .filter(one -> one.column() == column)
        .findAny();
  }

  final PrintedSql print(StoredExpression expression, @Nullable SqlType assignedTo) {
    return inventory.session().printExpression(expression, oid, assignedTo);
  }

  /** Columns that are nothing but fields. */
  final List<ColumnEntry> columnsOf(List<RowType.Field> fields, Predicate<String> isRequired) {
    List<ColumnEntry> described = new ArrayList<>();
    for (RowType.Field field : fields) {
      described.add(new ColumnEntry(
          this,
          described.size() + 1,
          field.name(),
          field.type(),
          field.modifier(),
          isRequired.test(field.name()),
          null));
    }
    return described;
  }
}
