package dev.belfry.sql.spi;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes the last parameter, a {@code List}, take one or more arguments, or the array of a call that
 * says {@code VARIADIC}. With {@code @OfType("any")} each argument keeps its own type, which
 * {@link CallTypes} tells.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.PARAMETER)
public @interface Variadic {}
