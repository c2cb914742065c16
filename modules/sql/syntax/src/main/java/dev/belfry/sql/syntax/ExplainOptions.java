package dev.belfry.sql.syntax;

/**
 * What EXPLAIN shows.
 *
 * @param estimates whether it shows them, which PostgreSQL calls COSTS
 * @param summary whether it shows the result and the time of a run
 */
public record ExplainOptions(
    boolean analyze, boolean verbose, boolean estimates, boolean summary, boolean json) {}
