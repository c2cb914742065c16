/** The operators, functions and aggregates of arrays. */
@NullMarked
package dev.belfry.sql.arrays;

import org.jspecify.annotations.NullMarked;
