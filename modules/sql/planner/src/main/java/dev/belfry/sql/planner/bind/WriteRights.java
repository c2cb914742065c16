package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.catalog.Privilege.DELETE;
import static dev.belfry.sql.catalog.Privilege.INSERT;
import static dev.belfry.sql.catalog.Privilege.SELECT;
import static dev.belfry.sql.catalog.Privilege.UPDATE;

import dev.belfry.sql.catalog.Privilege;
import dev.belfry.sql.planner.bound.Assignments;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.BoundStatement;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Output;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Works out the privileges that a write needs on its table. To read a column of that, it needs
 * SELECT.
 */
final class WriteRights {
  private final Set<Privilege> needed = EnumSet.noneOf(Privilege.class);
  private final List<@Nullable BoundExpression> read = new ArrayList<>();

  private WriteRights() {}

  static Set<Privilege> of(BoundStatement.Write write) {
    WriteRights rights = new WriteRights();
    if (write instanceof BoundStatement.Insert insert) {
      rights.insert(insert.onConflict());
    } else if (write instanceof BoundStatement.Change change) {
      rights.needed.add(change.assignments().values().isEmpty() ? DELETE : UPDATE);
      rights.reads(change.where(), change.assignments());
    } else if (write instanceof BoundStatement.Merge merge) {
      rights.needed.add(SELECT);
      merge
          .clauses()
          .forEach(clause -> Privilege.named(clause.action().name()).ifPresent(rights.needed::add));
    }
    rights.read.addAll(Output.expressionsOf(write.returning().outputs()));
    Set<Variable> own = new HashSet<>(write.table().variables());
    write.returning().versions().forEach(version -> own.addAll(version.variables()));
    if (rights.read.stream()
        .anyMatch(expression -> !Collections.disjoint(own, Expressions.variablesOf(expression)))) {
      rights.needed.add(SELECT);
    }
    return rights.needed;
  }

  private void insert(BoundStatement.@Nullable OnConflict conflict) {
    needed.add(INSERT);
    if (conflict != null && !conflict.arbiters().isEmpty()) {
      needed.add(SELECT);
    }
    if (conflict != null && !conflict.assignments().values().isEmpty()) {
      needed.add(UPDATE);
      reads(conflict.where(), conflict.assignments());
    }
  }

  private void reads(@Nullable BoundExpression condition, Assignments assignments) {
    read.add(condition);
    read.addAll(Output.expressionsOf(assignments.values()));
    assignments.queries().forEach(row -> read.add(row.query()));
  }
}
