package dev.belfry.sql.spi;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a method a function that is called with OVER. It takes a {@link WindowRows}, and then its
 * arguments as the current row has them.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface SqlWindowFunction {
  /** Its names in SQL, as for {@link SqlFunction}. */
  String[] value() default {};
}
