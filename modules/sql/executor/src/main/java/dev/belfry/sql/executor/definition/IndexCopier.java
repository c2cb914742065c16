package dev.belfry.sql.executor.definition;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.SortKey;
import dev.belfry.api.Table;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.StoredExpression;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.syntax.ConstraintSpec;
import dev.belfry.sql.syntax.Deferral;
import dev.belfry.sql.syntax.Expression;
import dev.belfry.sql.syntax.Fragments;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives a table the indexes and keys of another, which has columns of the same names. */
record IndexCopier(DefinitionContext context, RuleStore from, RuleStore to) {
  /** Those that SQL knows of. */
  static List<Index> indexesOf(RuleStore table) {
    return table.transaction.indexes(table.table()).stream()
        .filter(index -> !index.isPrimary() || !index.keys().isEmpty())
        .toList();
  }

  /** Whether an index of the target does just what one of the source does. */
  boolean matches(Index original, Index candidate) {
    return shapeOf(original, from).equals(shapeOf(candidate, to));
  }

  Index copy(Index original) {
    List<String> stems = Expressions.map(original.keys(), key -> stemOf(key.column()));
    RuleDefinition key =
        from.constraint(original.name()).map(TableRule::definition).orElse(null);
    if (original.isPrimary() || key instanceof RuleDefinition.Key) {
      List<Index> before = indexesOf(to);
      new KeyDefinitions(context, to)
          .add(new ConstraintSpec.Key(
              null,
              original.isPrimary()
                  || (key instanceof RuleDefinition.Key constraint && constraint.isPrimary()),
              stems,
              Expressions.map(original.included(), Column::name),
              original.areNullsEqual(),
              null,
              key == null ? Deferral.NOT_DEFERRABLE : key.deferral()));
      Set<String> known = Set.copyOf(Expressions.map(before, Index::name));
      return indexesOf(to).stream()
          .filter(index -> !known.contains(index.name()))
          .findFirst()
          .orElseThrow();
    }
    String name = context.freeName(to.table(), stems, "idx");
    context.transaction().create(tree(original, name));
    Index copy = to.index(name).orElseThrow();
    for (TableRule method : TableRule.of(from.oidOf(original), from.transaction)) {
      context
          .transaction()
          .create(method
              .definition()
              .map(new RuleCopier(context, from, to)::renumbered)
              .named(to.oidOf(copy), method.name()));
    }
    return copy;
  }

  /** What a key contributes to a name that is made up: that of its column or function. */
  private String stemOf(Column<?> key) {
    if (!key.isHidden()) {
      return key.name();
    }
    return Fragments.expression(expressionOf(key, from).text()) instanceof Expression.Call call
        ? call.function()
        : "expr";
  }

  private Index tree(Index original, String name) {
    Map<Column<?>, String> names = new HashMap<>();
    Stream.concat(original.keys().stream().map(SortKey::column), original.included().stream())
        .forEach(column -> names.put(column, nameInTarget(column)));
    Table table = to.table();
    Function<Column<?>, Column<?>> same = column -> table.column(requireNonNull(names.get(column)));
    Index.Builder index = Index.builder(name, table);
    if (original.keys().isEmpty()) {
      return index.withoutRows().build();
    }
    for (SortKey key : original.keys()) {
      Column<?> column = same.apply(key.column());
      SortKey directed = key.isDescending() ? column.desc() : column.asc();
      index.key(key.isNullsFirst() ? directed.nullsFirst() : directed.nullsLast());
    }
    original.included().forEach(column -> index.include(same.apply(column)));
    original
        .condition()
        .ifPresent(flag -> index.where(table.column(names.getOrDefault(flag, flag.name()))));
    if (original.areNullsEqual()) {
      index.nullsEqual();
    }
    return (original.isUnique() ? index.unique() : index).build();
  }

  private String nameInTarget(Column<?> column) {
    return column.isHidden()
        ? new HiddenColumns(context, to)
            .holding(
                new RuleCopier(context, from, to).renumbered(expressionOf(column, from)),
                context.catalog().typeOf(column),
                guardInTarget(column))
        : column.name();
  }

  private @Nullable String guardInTarget(Column<?> hidden) {
    int guard =
        ((RuleDefinition.Computation) from.computation(hidden).orElseThrow().definition()).guard();
    return from.table().numbered(guard).map(this::nameInTarget).orElse(null);
  }

  private static List<?> shapeOf(Index index, RuleStore table) {
    Function<Column<?>, String> meaning =
        column -> column.isHidden() ? "(" + expressionOf(column, table).text() : column.name();
    return List.of(
        Expressions.map(
            index.keys(),
            key -> List.of(meaning.apply(key.column()), key.isDescending(), key.isNullsFirst())),
        Expressions.map(index.included(), meaning),
        index.condition().map(meaning),
        List.of(
            index.isUnique(),
            index.isPrimary(),
            index.areNullsEqual(),
            table.constraint(index.name()).isPresent()),
        TableRule.of(table.oidOf(index), table.transaction).stream()
            .flatMap(
                method -> method.definition().expressions().stream().map(StoredExpression::text))
            .toList());
  }

  private static StoredExpression expressionOf(Column<?> hidden, RuleStore table) {
    return table.computation(hidden).orElseThrow().definition().expressions().get(0);
  }
}
