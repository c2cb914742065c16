package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Comparing;
import dev.belfry.sql.planner.bound.BoundExpression.Comparison;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Implication;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.bound.Source.TableSource;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.Statement;
import dev.belfry.sql.syntax.ValueSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Binds what a table's indexes are of, and finds those that ON CONFLICT means. */
record IndexBinder(Binder binder, TableSource table) {
  /**
   * The expressions of its hidden columns. One that calls an absent bundle is left out, and so is
   * not used.
   */
  List<Output> hiddenColumns() {
    List<Output> computed = new ArrayList<>();
    for (TableRule rule : binder.catalog.rulesOf(table.table())) {
      if (rule.definition() instanceof RuleDefinition.Computation one
          && one.source() == ValueSource.INDEXED) {
        try {
          computed.add(new Output(
              table.variableOf(table.table().numbered(one.column()).orElseThrow()),
              binder.storedExpression(
                  one.value(),
                  written -> binder.expressions.bind(
                      written, Scope.EMPTY.reading(List.of(Range.of(table)))))));
        } catch (BelfryException e) {
          if (!binder.catalog.hasMissed()) {
            throw e;
          }
        }
      }
    }
    return computed;
  }

  /** The unique indexes that a clause applies to; none if it applies to all. */
  List<Index> arbiters(Statement.OnConflict clause, Scope own) {
    String constraint = clause.constraint();
    boolean isForAll = constraint == null && clause.keys().isEmpty();
    Set<BoundExpression> keys = Set.copyOf(binder.expressions.bindAll(clause.keys(), own));
    Implication where = new Implication(
        Expressions.conjunctsOf(binder.condition(clause.indexWhere(), own, "WHERE")),
        IndexBinder::isTrue);
    List<Index> matching = table.indexes().stream()
        .filter(index -> isForAll
            || (constraint == null ? matches(index, keys, where) : index.name().equals(constraint)))
        .toList();
    for (TableRule rule : binder.catalog.rulesOf(table.table())) {
      if (rule.definition() instanceof RuleDefinition.Key key
          && key.deferral().isDeferrable()
          && matching.stream().anyMatch(index -> index.name().equals(rule.name()))) {
        throw SqlError.WRONG_STATE.because(
            "ON CONFLICT cannot apply to the deferrable constraint " + quote(rule.name()));
      }
    }
    List<Index> found = matching.stream().filter(Index::isUnique).toList();
    if (found.isEmpty()) {
      throw (constraint == null ? SqlError.BAD_COLUMN_REFERENCE : SqlError.UNKNOWN_OBJECT)
          .because("no unique index of " + quote(table.table().name()) + " matches ON CONFLICT");
    }
    return isForAll ? List.of() : found;
  }

  private boolean matches(Index index, Set<BoundExpression> keys, Implication where) {
    return keys.equals(Set.copyOf(Expressions.map(index.keys(), key -> valueOf(key.column()))))
        && index.condition().map(flag -> where.proves(valueOf(flag))).orElse(true);
  }

  private BoundExpression valueOf(Column<?> column) {
    return Expressions.inline(table.variableOf(column), table.computed());
  }

  /** Nothing is evaluated while binding, but two constants of one type can be compared. */
  private static boolean isTrue(BoundExpression condition) {
    return condition instanceof Comparison test
        && test.form() == Comparing.PLAIN
        && test.left() instanceof Constant left
        && test.right() instanceof Constant right
        && left.type() == right.type()
        && left.value() != null
        && right.value() != null
        && test.relation()
            .holdsFor(left.type().requireOrder().compare(left.value(), right.value()));
  }
}
