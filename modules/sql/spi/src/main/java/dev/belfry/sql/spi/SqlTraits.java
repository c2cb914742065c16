package dev.belfry.sql.spi;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * What the planner may assume of a routine, or of all those in a class that do not say otherwise.
 * The defaults assume nothing, and so are right for any routine.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface SqlTraits {
  /** Only a routine that is not volatile can give an index its key. */
  Volatility volatility() default Volatility.VOLATILE;

  /** Whether it neither waits nor takes long, so that it may run on a gateway's event loop. */
  boolean quick() default false;

  /**
   * Whether it is called with a NULL argument. If not, its result is NULL, or the row is skipped.
   */
  boolean acceptsNull() default false;
}
