/**
 * Guesses how many rows a step gives, from the trees' sizes and from samples. It needs no ANALYZE.
 */
@NullMarked
package dev.belfry.sql.planner.estimate;

import org.jspecify.annotations.NullMarked;
