/**
 * The steps of a plan at work. Each pulls batches of rows from its input.
 *
 * <p>No step computes more rows than it was asked for, so nothing is evaluated or locked beyond a
 * LIMIT. A step that has effects takes one row at a time, so they happen as the client reads. A
 * step that holds rows reserves them through the frame, which gives all back when the run ends.
 */
@NullMarked
package dev.belfry.sql.executor.operator;

import org.jspecify.annotations.NullMarked;
