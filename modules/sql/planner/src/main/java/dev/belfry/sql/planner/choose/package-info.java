/**
 * The fourth stage: decides how each table is read. Where that depends on the values of parameters,
 * it leaves a few candidates and their costs to the run.
 */
@NullMarked
package dev.belfry.sql.planner.choose;

import org.jspecify.annotations.NullMarked;
