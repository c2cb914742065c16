package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.util.stream.Collectors.joining;

import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.BoundStatement.Source;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.Expression;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the names in an expression can mean, and whether it may have aggregates. */
record Scope(List<? extends Source> sources, boolean allowsAggregates) {
  static final Scope EMPTY = of();

  static Scope of(Source... sources) {
    return new Scope(List.of(sources), false);
  }

  Scope allowingAggregates(boolean allowed) {
    return new Scope(sources, allowed);
  }

  Variable column(Expression.Name name) {
    List<Variable> found = named(name.table(), name.column());
    if (found.isEmpty()) {
      throw SqlError.UNKNOWN_COLUMN.because("there is no column " + quote(name.column()));
    }
    if (found.size() > 1) {
      throw SqlError.AMBIGUOUS_COLUMN.because("column %s is ambiguous; put %s before it"
          .formatted(
              quote(name.column()), found.stream().map(Variable::source).collect(joining(" or "))));
    }
    return found.get(0);
  }

  boolean hasColumn(String name) {
    return !named(null, name).isEmpty();
  }

  /** What {@code *} or {@code table.*} stands for. */
  List<Variable> expand(@Nullable String table) {
    if (sources.isEmpty() && table == null) {
      throw SqlError.SYNTAX.because("* needs a table in FROM");
    }
    return sourcesNamed(table).stream()
        .flatMap(source -> source.columns().stream())
        .toList();
  }

  private List<Variable> named(@Nullable String table, String name) {
    List<Variable> found = new ArrayList<>(1);
    for (Source source : sourcesNamed(table)) {
      for (Variable column : source.columns()) {
        if (column.name().equals(name)) {
          found.add(column);
        }
      }
    }
    return found;
  }

  private List<? extends Source> sourcesNamed(@Nullable String table) {
    if (table == null) {
      return sources;
    }
    List<? extends Source> found =
        sources.stream().filter(source -> source.alias().equals(table)).toList();
    if (found.isEmpty()) {
      throw SqlError.UNKNOWN_TABLE.because("the statement has no table " + quote(table));
    }
    return found;
  }
}
