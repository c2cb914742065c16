package dev.belfry.sql.spi;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Makes a method of two arguments an infix operator, and a method of one a prefix operator. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface SqlOperator {
  /**
   * Its symbol, such as {@code ||}. {@code LIKE} is {@code ~~}, and {@code ILIKE} is {@code ~~*}.
   */
  String value();

  /**
   * For a test of a text against a pattern: the name of a function that takes the pattern and gives
   * what every matching text starts with. An index can then serve the test.
   */
  String prefixFunction() default "";
}
