/** Intervals, and the operators, casts and functions of dates and times. */
@NullMarked
package dev.belfry.sql.time;

import org.jspecify.annotations.NullMarked;
