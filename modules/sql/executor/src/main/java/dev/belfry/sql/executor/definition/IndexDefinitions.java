package dev.belfry.sql.executor.definition;

import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.SortKey;
import dev.belfry.api.Table;
import dev.belfry.sql.syntax.Expression;
import dev.belfry.sql.syntax.Query.Order;
import dev.belfry.sql.syntax.Statement;
import java.util.List;

/** Runs CREATE INDEX. */
final class IndexDefinitions {
  private final DefinitionContext context;

  IndexDefinitions(DefinitionContext context) {
    this.context = context;
  }

  void create(Statement.CreateIndex create) {
    Table table = context.table(create.table());
    List<String> names = create.keys().stream()
        .map(key -> ((Expression.Name) key.expression()).column())
        .toList();
    String name = create.name();
    Index.Builder index = Index.builder(name == null ? context.freeName(table, names, "idx") : name, table);
    for (int i = 0; i < names.size(); i++) {
      index.key(sortKey(table.column(names.get(i)), create.keys().get(i)));
    }
    DefinitionContext.columnsOf(table, create.included()).forEach(index::include);
    Index built = (create.unique() ? index.unique() : index).build();
    DefinitionContext.created(() -> context.transaction().create(built), create.ifAbsent());
  }

  private static SortKey sortKey(Column<?> column, Order order) {
    SortKey key = order.descending() ? column.desc() : column.asc();
    return order.nullsFirst() ? key.nullsFirst() : key.nullsLast();
  }
}
