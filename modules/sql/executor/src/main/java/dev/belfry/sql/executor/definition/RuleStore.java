package dev.belfry.sql.executor.definition;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.CatalogObject;
import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.StoredExpression;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.Names;
import dev.belfry.sql.syntax.ValueSource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads and writes one table's rules. */
final class RuleStore {
  final WriteTransaction transaction;
  final long tableOid;

  RuleStore(WriteTransaction transaction, Table table) {
    this(transaction, transaction.oidOf(table));
  }

  /** That of a view has only triggers. */
  RuleStore(WriteTransaction transaction, long tableOid) {
    this.transaction = transaction;
    this.tableOid = tableOid;
  }

  /** Its definition of this moment. */
  Table table() {
    return transaction.findTable(tableOid).orElseThrow();
  }

  List<TableRule> all() {
    return TableRule.of(tableOid, transaction);
  }

  Optional<TableRule> constraint(String name) {
    return all().stream()
        .filter(rule -> rule.isConstraint() && rule.name().equals(name) && !isVoid(rule))
        .findAny();
  }

  Optional<TableRule> computation(Column<?> column) {
    int number = numberOf(column.name());
    return all().stream()
        .filter(rule ->
            rule.definition() instanceof RuleDefinition.Computation one && one.column() == number)
        .findAny();
  }

  /** Whether SQL computes a column from the others. */
  boolean isGenerated(int number) {
    return all().stream()
        .anyMatch(rule -> rule.definition() instanceof RuleDefinition.Computation one
            && one.column() == number
            && one.source() != ValueSource.DEFAULT);
  }

  TableRule add(String name, RuleDefinition definition) {
    return new TableRule(transaction.create(definition.named(tableOid, name)), name, definition);
  }

  void compute(Column<?> column, ValueSource source, StoredExpression value) {
    compute(new RuleDefinition.Computation(numberOf(column.name()), source, value, 0));
  }

  void compute(RuleDefinition.Computation computation) {
    add(Integer.toString(computation.column()), computation);
  }

  void replace(TableRule rule, RuleDefinition definition) {
    transaction.replace(rule.oid(), rule.as(definition));
  }

  void drop(TableRule rule) {
    transaction.dropObject(rule.oid());
  }

  /**
   * The name that was given, unless it is taken, or else one such as {@code orders_total_check}.
   */
  String nameFor(@Nullable String given, List<String> columns, String suffix) {
    if (given != null) {
      checkFree(given);
      return given;
    }
    for (int number = 0; ; number++) {
      String name = nameOf(table().name(), columns, suffix + (number == 0 ? "" : number));
      if (!isTaken(name)) {
        return name;
      }
    }
  }

  void checkFree(String name) {
    if (isTaken(name)) {
      throw SqlError.DUPLICATE_OBJECT.because(
          "table " + quote(table().name()) + " already has a constraint " + quote(name));
    }
    all().stream().filter(rule -> rule.name().equals(name) && isVoid(rule)).forEach(this::drop);
  }

  /**
   * The longer of the table's and the columns' parts is cut until the name fits, as in PostgreSQL.
   */
  static String nameOf(String table, List<String> columns, String suffix) {
    String first = table;
    String second = String.join("_", columns);
    while (true) {
      String name = first + (columns.isEmpty() ? "" : "_" + second) + "_" + suffix;
      if (Names.truncated(name).equals(name)) {
        return name;
      } else if (first.length() > second.length()) {
        first = first.substring(0, first.offsetByCodePoints(first.length(), -1));
      } else {
        second = second.substring(0, second.offsetByCodePoints(second.length(), -1));
      }
    }
  }

  int numberOf(String column) {
    Table table = table();
    return table.number(table.position(column));
  }

  List<Integer> numbersOf(List<String> columns) {
    return Expressions.map(columns, this::numberOf);
  }

  List<String> namesOf(List<Integer> numbers) {
    return Expressions.map(
        numbers, number -> table().numbered(number).orElseThrow().name());
  }

  long oidOf(Index index) {
    long schemaOid = transaction.findObject(tableOid).orElseThrow().schemaOid();
    return transaction
        .findObjects(CatalogObject.INDEX, schemaOid, index.name())
        .get(0)
        .oid();
  }

  Optional<Index> index(String name) {
    return transaction.indexes(table()).stream()
        .filter(index -> index.name().equals(name))
        .findAny();
  }

  boolean isPrimaryKey(String name) {
    Table table = table();
    return !table.primaryKey().isEmpty() && table.primaryIndex().name().equals(name);
  }

  private boolean isTaken(String name) {
    return isPrimaryKey(name) || constraint(name).isPresent();
  }

  private boolean isVoid(TableRule rule) {
    return rule.definition() instanceof RuleDefinition.NotNull named
        && table()
            .numbered(named.column())
            .filter(column -> !column.isNullable())
            .isEmpty();
  }
}
