package dev.belfry.sql.spi;

import dev.belfry.sql.spi.type.SqlType;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives the SQL type of a parameter, or on a method of its result, where the Java type does not:
 * {@code varchar} for a {@code String}, or for an {@code Object} another extension's type. It may
 * also be one that stands for others: {@code any}, {@code anynonarray}, {@code anycompatible},
 * {@code anycompatiblenonarray} or, for a {@code List}, {@code anycompatiblearray}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.PARAMETER})
public @interface OfType {
  /** The type's {@linkplain SqlType#name name}. */
  String value();
}
