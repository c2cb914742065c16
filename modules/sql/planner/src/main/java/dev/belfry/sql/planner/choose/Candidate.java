package dev.belfry.sql.planner.choose;

import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.TableScan;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One way to get the rows of some of a join's inputs.
 *
 * @param members a bit for each of those inputs
 * @param cost in about nanoseconds
 * @param scan present if it is just one table, which a join may read in its own way
 * @param plan made only for the candidate that wins
 */
record Candidate(
    long members, double rows, double cost, @Nullable TableScan scan, Supplier<Plan> plan) {}
