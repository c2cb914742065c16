/** The third stage: turns a logical plan into a better one with the same answer, by small rules. */
@NullMarked
package dev.belfry.sql.planner.rewrite;

import org.jspecify.annotations.NullMarked;
