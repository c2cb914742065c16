package dev.belfry.sql.spi;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a method the cast from its argument's type to its result's. Casts to and from text need
 * none: they print and parse.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface SqlCast {
  /** Where it applies. */
  Context value() default Context.EXPLICIT;

  /** Where a cast applies. Each place allows those before it too. */
  enum Context {
    /** Wherever a value of the other type is wanted. */
    IMPLICIT,
    /** When a value is stored in a column. */
    ASSIGNMENT,
    /** When the statement asks for it. */
    EXPLICIT
  }
}
