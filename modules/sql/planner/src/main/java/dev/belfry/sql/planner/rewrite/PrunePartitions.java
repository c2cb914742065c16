package dev.belfry.sql.planner.rewrite;

import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.plan.Append;
import dev.belfry.sql.planner.plan.Branch;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.TableScan;
import java.util.List;
import java.util.Optional;

/**
 * Leaves out the partitions whose bounds rule out what their scans ask for in constants. If they
 * ask for one value of a parameter, each run picks its own.
 */
final class PrunePartitions implements Rule {
  @Override
  public Optional<Plan> apply(Plan step, StatementCatalog catalog) {
    if (!(step instanceof Append append) || append.pick() != null) {
      return Optional.empty();
    }
    PartitionTests tests = new PartitionTests(catalog);
    List<Branch> kept = append.branches().stream()
        .filter(branch -> !(branch.plan() instanceof TableScan scan) || tests.mayHaveRows(scan))
        .toList();
    kept = kept.isEmpty() ? append.branches().subList(0, 1) : kept;
    if (kept.size() == 1 && kept.get(0).columns().equals(append.outputs())) {
      return Optional.of(kept.get(0).plan()); // whose indexes can then serve a join or an order
    }
    return kept.size() == append.branches().size()
        ? tests.pickAmong(kept).map(pick -> new Append(append.branches(), append.outputs(), pick))
        : Optional.of(new Append(kept, append.outputs()));
  }
}
