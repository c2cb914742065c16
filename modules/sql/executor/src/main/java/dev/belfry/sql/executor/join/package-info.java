/** The methods of joining, and the subqueries that are not joins. */
@NullMarked
package dev.belfry.sql.executor.join;

import org.jspecify.annotations.NullMarked;
