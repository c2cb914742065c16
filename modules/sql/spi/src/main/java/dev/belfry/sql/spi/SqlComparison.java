package dev.belfry.sql.spi;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a method the six comparisons between two different types, in both directions. It returns an
 * {@code int} as a comparator does, and agrees with the {@linkplain SqlType#order order} of each.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface SqlComparison {}
