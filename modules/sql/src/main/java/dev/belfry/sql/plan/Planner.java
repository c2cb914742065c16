package dev.belfry.sql.plan;

import dev.belfry.api.Index;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.expression.Binder;
import dev.belfry.sql.expression.Parameters;
import dev.belfry.sql.syntax.Statement;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Makes one statement's plan, and remembers the definitions that it rests on. */
public final class Planner {
  final Binder binder;
  private final Supplier<ReadTransaction> catalog;
  private final List<Use> uses = new ArrayList<>(1);

  /** A table's indexes, the first of which leads to its definition. */
  private record Use(List<Index> indexes, boolean writes) {
    Table table() {
      return indexes.get(0).table();
    }
  }

  public Planner(Supplier<ReadTransaction> catalog, Parameters parameters, ZoneId zone) {
    this.catalog = catalog;
    this.binder = new Binder(parameters, zone);
  }

  public Plan plan(Statement.Data statement) {
    if (statement instanceof Statement.Select select) {
      return new SelectPlan(this, select, List.of());
    } else if (statement instanceof Statement.Insert insert) {
      return new InsertPlan(this, insert);
    } else if (statement instanceof Statement.Change change) {
      return new ChangePlan(this, change);
    } else if (statement instanceof Statement.Explain explain) {
      return new ExplainPlan(plan(explain.statement()), explain.analyze());
    } else if (statement instanceof Statement.CopyFrom copy) {
      return new CopyFromPlan(this, copy);
    }
    Statement.CopyTo copy = (Statement.CopyTo) statement;
    return new CopyToPlan(plan(copy.query()), copy.options());
  }

  /** Whether the plan calls no function that may take long. */
  public boolean isQuickToEvaluate() {
    return !binder.callsSlowFunction();
  }

  /** Locks the tables that the plan writes, and tells whether all its definitions still hold. */
  @SuppressWarnings("ReferenceEquality") // the engine keeps these instances until they change
  public boolean stillHolds(WriteTransaction transaction) {
    for (Use use : uses) {
      if (use.writes()) {
        transaction.lockForWriting(use.table());
      }
      if (transaction.indexes(use.table()) != use.indexes()) {
        return false;
      }
    }
    return true;
  }

  /** A table's indexes, the primary one first. */
  List<Index> use(String table, boolean writes) {
    ReadTransaction transaction = catalog.get();
    List<Index> indexes = transaction.indexes(transaction.table(table));
    uses.add(new Use(indexes, writes));
    return indexes;
  }
}
