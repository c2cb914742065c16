/** Groups, windows, and the aggregates of both. */
@NullMarked
package dev.belfry.sql.executor.group;

import org.jspecify.annotations.NullMarked;
