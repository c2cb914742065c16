package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.BelfryException;
import dev.belfry.sql.planner.bind.Range.Field;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.Expression;
import dev.belfry.sql.syntax.WindowClause;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the names in an expression can mean, and what it may contain.
 *
 * @param boundary leads to the scope around the query, if it is a subquery
 * @param ctes the names of WITH, the innermost first
 * @param mergeAction the value of {@code merge_action()}, where there is one
 */
record Scope(
    List<Range> ranges,
    @Nullable Boundary boundary,
    List<CteName> ctes,
    Clause clause,
    Map<String, WindowClause> windows,
    @Nullable Variable mergeAction) {
  static final Scope EMPTY = new Scope(List.of(), null, List.of(), Clause.PLAIN, Map.of(), null);

  /** Where an expression stands, as far as that decides what it may contain. */
  enum Clause {
    PLAIN,
    /** A single row of VALUES that is inserted, or a key of GROUP BY. */
    WITH_SETS,
    HAVING,
    SELECT_LIST;

    boolean allowsAggregates() {
      return this == HAVING || this == SELECT_LIST;
    }

    boolean allowsSets() {
      return this == WITH_SETS || this == SELECT_LIST;
    }
  }

  /** That of a query at this level which reads these. */
  Scope reading(List<Range> others) {
    return new Scope(others, boundary, ctes, Clause.PLAIN, Map.of(), mergeAction);
  }

  /** That of a subquery of this scope, before its FROM. */
  Scope inside(Boundary edge) {
    return new Scope(List.of(), edge, ctes, Clause.PLAIN, Map.of(), null);
  }

  Scope in(Clause other) {
    return new Scope(ranges, boundary, ctes, other, windows, mergeAction);
  }

  Scope withCtes(List<CteName> inner) {
    return new Scope(
        ranges, boundary, Expressions.concat(inner, ctes), clause, windows, mergeAction);
  }

  Scope withWindows(Map<String, WindowClause> named) {
    return new Scope(ranges, boundary, ctes, clause, named, mergeAction);
  }

  Scope withMergeAction(@Nullable Variable action) {
    return new Scope(ranges, boundary, ctes, clause, windows, action);
  }

  BoundExpression column(Expression.Name name) {
    String table = name.table();
    List<Field> found = new ArrayList<>(1);
    for (Range range : ranges) {
      if (table == null ? range.showsColumns() : range.isNamed(table)) {
        List<Field> own = range.named(name.column());
        if (!own.isEmpty()) {
          range.checkUsable();
        } else if (table != null) {
          throw unknown(name);
        }
        found.addAll(own);
      }
    }
    if (found.size() > 1) {
      throw SqlError.AMBIGUOUS_COLUMN.at(
          name.position(),
          "column " + quote(name.column()) + " is ambiguous; put its table's name before it");
    } else if (found.size() == 1) {
      return found.get(0).value();
    } else if (boundary != null) {
      return boundary.capture(boundary.outside.column(name));
    }
    throw table == null
        ? unknown(name)
        : SqlError.UNKNOWN_TABLE.at(name.position(), "the statement has no table " + quote(table));
  }

  /** Whether the query's own FROM has it. */
  boolean hasColumn(String name) {
    return ranges.stream()
        .anyMatch(range -> range.showsColumns() && !range.named(name).isEmpty());
  }

  /** Whether this query or one around it has such a column, or an item of FROM of that name. */
  boolean knows(Expression.Name name) {
    boolean isOwn = name.table() == null
        ? hasColumn(name.column()) || hasTable(name.column())
        : ranges.stream()
            .anyMatch(range ->
                range.isNamed(name.table()) && !range.named(name.column()).isEmpty());
    return isOwn || (boundary != null && boundary.outside.knows(name));
  }

  boolean hasTable(String alias) {
    return ranges.stream().anyMatch(range -> range.isNamed(alias))
        || (boundary != null && boundary.outside.hasTable(alias));
  }

  /** Whether a bare name means the whole row of an item of FROM, for lack of such a column. */
  boolean meansRow(String name) {
    boolean isItem = false;
    for (Scope level = this; ; level = level.boundary.outside) {
      if (level.hasColumn(name)) {
        return false;
      }
      isItem |= level.ranges.stream().anyMatch(range -> range.alias().equals(name));
      if (level.boundary == null) {
        return isItem;
      }
    }
  }

  BoundExpression wholeRow(String table, WholeRows rows) {
    for (Range range : ranges) {
      if (range.isNamed(table)) {
        range.checkUsable();
        return rows.of(range);
      }
    }
    if (boundary == null) {
      throw SqlError.UNKNOWN_TABLE.because("the statement has no table " + quote(table));
    }
    return boundary.capture(boundary.outside.wholeRow(table, rows));
  }

  /** What {@code *} or {@code table.*} stands for. */
  List<Field> expand(@Nullable String table) {
    if (table == null) {
      if (ranges.isEmpty()) {
        throw SqlError.SYNTAX.because("* needs a table in FROM");
      }
      return ranges.stream()
          .filter(Range::showsColumns)
          .flatMap(range -> range.starred().stream())
          .toList();
    }
    for (Range range : ranges) {
      if (range.isNamed(table)) {
        range.checkUsable();
        return range.starred();
      }
    }
    Boundary edge = boundary;
    if (edge == null) {
      throw SqlError.UNKNOWN_TABLE.because("the statement has no table " + quote(table));
    }
    return Expressions.map(
        edge.outside.expand(table), field -> new Field(field.name(), edge.capture(field.value())));
  }

  Optional<BoundExpression> findMergeAction() {
    return mergeAction != null || boundary == null
        ? Optional.ofNullable(mergeAction)
        : boundary.outside.findMergeAction().map(boundary::capture);
  }

  private static BelfryException unknown(Expression.Name name) {
    return SqlError.UNKNOWN_COLUMN.at(
        name.position(), "there is no column " + quote(name.column()));
  }
}
