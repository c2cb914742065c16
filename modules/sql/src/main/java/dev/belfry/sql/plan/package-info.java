/**
 * Turns statements into calls on a transaction. A plan is made once per prepared statement and
 * table definition; the index is chosen at each run, when the parameters are known.
 */
@NullMarked
package dev.belfry.sql.plan;

import org.jspecify.annotations.NullMarked;
