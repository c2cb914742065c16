package dev.belfry.sql.planner.rewrite;

import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.planner.plan.Plan;
import java.util.Optional;

/** Replaces one step by something with the same answer. */
interface Rule {
  /** Nothing if it does not apply, as it must not to its own result for ever. */
  Optional<Plan> apply(Plan step, StatementCatalog catalog);
}
