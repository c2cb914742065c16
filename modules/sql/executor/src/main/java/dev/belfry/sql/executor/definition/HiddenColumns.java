package dev.belfry.sql.executor.definition;

import com.google.common.collect.Lists;
import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.Row;
import dev.belfry.api.Table;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.StoredExpression;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.ValueSource;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The hidden columns in which a table keeps the expressions and conditions of its indexes. The
 * engine then maintains, builds and checks those indexes as it does any other. Indexes share equal
 * ones.
 */
record HiddenColumns(DefinitionContext context, RuleStore store) {
  private static final int MAX_NAME_CHARS = 50;

  /**
   * The name of the column that has an expression's value: in every row, or where a {@code guard}
   * column is true.
   */
  String holding(StoredExpression value, SqlType type, @Nullable String guard) {
    int guardNumber = guard == null ? 0 : store.numberOf(guard);
    for (TableRule rule : store.all()) {
      if (rule.definition() instanceof RuleDefinition.Computation known
          && known.source() == ValueSource.INDEXED
          && known.guard() == guardNumber
          && known.value().text().equals(value.text())
          && known.value().objects().equals(value.objects())) {
        return store.namesOf(List.of(known.column())).get(0);
      }
    }
    String name = freeName(value.text());
    store.transaction.addColumn(
        store.table(), type.column(name, SqlType.NO_MODIFIER).hidden());
    RuleDefinition.Computation computation = new RuleDefinition.Computation(
        store.numberOf(name), ValueSource.INDEXED, value, guardNumber);
    store.compute(computation);
    fill(computation);
    return name;
  }

  /** Computes one anew for every row, in the type that its expression now has. */
  void fill(RuleDefinition.Computation hidden) {
    Table table = store.table();
    RuleExpressions expressions = RuleExpressions.onRow(context, table);
    Column<?> column = expressions
        .bound(hidden.value())
        .type()
        .column(store.namesOf(List.of(hidden.column())).get(0), SqlType.NO_MODIFIER)
        .hidden();
    Function<Row, @Nullable Object> value = expressions.compile(column, hidden.value());
    int guard = table.numbered(hidden.guard()).map(table::position).orElse(-1);
    store.transaction.retypeColumn(
        table,
        column,
        row -> guard < 0 || Boolean.TRUE.equals(row.get(guard)) ? value.apply(row) : null);
  }

  /** Drops those that no index has any longer. */
  void dropUnused() {
    Set<Column<?>> used = new HashSet<>();
    for (Index index : store.transaction.indexes(store.table())) {
      index.keys().forEach(key -> used.add(key.column()));
      index.condition().ifPresent(used::add);
    }
    store.table().hiddenColumns().stream()
        .filter(column -> !used.contains(column))
        .forEach(this::drop);
  }

  private void drop(Column<?> column) {
    store.computation(column).ifPresent(store::drop);
    store.transaction.dropColumn(store.table(), column.name());
  }

  /** It is named for its expression, which is how messages and plans then show it. */
  private String freeName(String text) {
    String stem = text.codePointCount(0, text.length()) > MAX_NAME_CHARS
        ? text.substring(0, text.offsetByCodePoints(0, MAX_NAME_CHARS)) + "..."
        : text;
    Set<String> taken = Set.copyOf(Lists.transform(store.table().allColumns(), Column::name));
    String name = stem;
    for (int number = 2; taken.contains(name); number++) {
      name = stem + " " + number;
    }
    return name;
  }
}
