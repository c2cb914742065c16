/** The aggregates count, sum, avg, min and max. */
@NullMarked
package dev.belfry.sql.aggregates;

import org.jspecify.annotations.NullMarked;
