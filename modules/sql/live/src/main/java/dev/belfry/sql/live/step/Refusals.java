package dev.belfry.sql.live.step;

import com.google.common.collect.ImmutableSet;
import dev.belfry.api.BelfryException;
import dev.belfry.sql.catalog.Dependencies;
import dev.belfry.sql.catalog.Routine;
import dev.belfry.sql.executor.live.BoundQuery;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.spi.Volatility;
import dev.belfry.sql.spi.error.SqlError;

/** Refuses the queries whose results do not depend on commits alone. */
public final class Refusals {

  /** Whatever else asks for the time is refused when it does. */
  private static final ImmutableSet<String> CLOCK = ImmutableSet.of(
      "now",
      "current_timestamp",
      "transaction_timestamp",
      "statement_timestamp",
      "localtimestamp",
      "current_date",
      "current_time",
      "localtime");

  /** They would tell of the second session or the member, and change without a commit. */
  private static final ImmutableSet<String> SURROUNDINGS =
      ImmutableSet.of("pg_backend_pid", "txid_current", "pg_current_xact_id", "pg_is_in_recovery");

  private Refusals() {}

  /** Returns the query's logical plan. */
  public static Plan check(BoundQuery query) {
    checkPlan(query.catalog().dependencies());
    return query.planner().logical(query.select());
  }

  /** Also for the plans that a function runs. */
  public static void checkPlan(Dependencies plan) {
    if (plan.tables().stream().anyMatch(Dependencies.TableUse::writes)) {
      throw refusal("write, or lock rows as FOR UPDATE and FOR SHARE do");
    }
    if (!plan.systemRelations().isEmpty()) {
      throw refusal("read the system relation " + plan.systemRelations().get(0));
    }
    for (Routine routine : plan.unstable()) {
      if (routine.traits().volatility() == Volatility.VOLATILE) {
        throw refusal("use the volatile function " + routine.name());
      } else if (routine.stored() == null
          && (CLOCK.contains(routine.name())
              || (routine.name().equals("age") && routine.parameters().size() == 1))) {
        throw refusal("use the clock, as " + routine.name() + " does");
      } else if (routine.stored() == null && SURROUNDINGS.contains(routine.name())) {
        throw refusal("use " + routine.name() + ", which depends on where and when it runs");
      }
    }
  }

  private static BelfryException refusal(String what) {
    return SqlError.NOT_SUPPORTED.because("a live query cannot " + what);
  }
}
