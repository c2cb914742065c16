/**
 * Turns the changed rows of tables into the changed rows of a query. Each {@code Step} stands for a
 * step of the query's logical plan, and makes its own {@code Delta} of those of its inputs.
 *
 * <p>Steps are compiled once and shared. What a subscription must remember is in its
 * {@link dev.belfry.sql.live.step.Memory}, and that is kept small: a join remembers nothing of an
 * input that is <i>stored</i>, which means that the planner can read it again from the tables and
 * gets the same rows. It looks up just the keys that have changed, in the snapshot after the
 * change. The state before is that less the input's delta, so no step reads an old snapshot. Groups
 * and limits may choose among equal rows, so they are never read again for the steps above them,
 * which hold what they gave.
 *
 * <p>A delta tells rows apart as their texts do, so that 1.0 is not 1.00. Keys compare as SQL does.
 * A join's terms pair rows that never were there together, and those cancel within its delta. An
 * expression may fail on such a pair, so after any failure the caller loads the query anew, and
 * only a failure of that counts.
 */
@NullMarked
package dev.belfry.sql.live.step;

import org.jspecify.annotations.NullMarked;
