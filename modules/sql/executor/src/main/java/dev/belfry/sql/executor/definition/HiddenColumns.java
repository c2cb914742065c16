package dev.belfry.sql.executor.definition;

import com.google.common.collect.Lists;
import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.StoredExpression;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.ValueSource;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The hidden columns in which a table keeps the expressions and conditions of its indexes. The engine
 * then maintains, builds and checks those indexes as it does any other. Indexes share equal ones.
 */
record HiddenColumns(DefinitionContext context, RuleStore store) {
  private static final int MAX_NAME_CHARS = 50;

  /** The name of the column that has an expression's value in every row. */
  String holding(StoredExpression value, SqlType type) {
    for (TableRule rule : store.all()) {
      if (rule.definition() instanceof RuleDefinition.Computation known && known.source() == ValueSource.INDEXED && known.value().text().equals(value.text()) && known.value().objects().equals(value.objects())) {
        return store.namesOf(List.of(known.column())).get(0);
      }
    }
    Column<?> column = type.column(freeName(value.text()), SqlType.NO_MODIFIER).hidden();
    store.transaction.addColumn(store.table(), column);
    store.compute(column, ValueSource.INDEXED, value);
    new ColumnExpressions(context, store.table()).fill(column, value);
    return column.name();
  }

  /** Drops those that no index has any longer. */
  void dropUnused() {
    Set<Column<?>> used = new HashSet<>();
    for (Index index : store.transaction.indexes(store.table())) {
      index.keys().forEach(key -> used.add(key.column()));
      index.condition().ifPresent(used::add);
    }
    store.table().hiddenColumns().stream().filter(column -> !used.contains(column)).forEach(this::drop);
  }

  private void drop(Column<?> column) {
    store.computation(column).ifPresent(store::drop);
    store.transaction.dropColumn(store.table(), column.name());
  }

  /** It is named for its expression, which is how messages and plans then show it. */
  private String freeName(String text) {
    String stem = text.codePointCount(0, text.length()) > MAX_NAME_CHARS ? text.substring(0, text.offsetByCodePoints(0, MAX_NAME_CHARS)) + "..." : text;
    Set<String> taken = Set.copyOf(Lists.transform(store.table().allColumns(), Column::name));
    String name = stem;
    for (int number = 2; taken.contains(name); number++) {
      name = stem + " " + number;
    }
    return name;
  }
}
