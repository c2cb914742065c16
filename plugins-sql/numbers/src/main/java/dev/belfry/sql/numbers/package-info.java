/** Arithmetic, and the casts and functions of numbers. */
@NullMarked
package dev.belfry.sql.numbers;

import org.jspecify.annotations.NullMarked;
