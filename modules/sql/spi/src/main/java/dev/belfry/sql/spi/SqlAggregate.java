package dev.belfry.sql.spi;

import dev.belfry.api.Aggregate;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a method an aggregate. It has no arguments, and is called for each group to make an object
 * with two kinds of method: {@code add}, which gets each row's arguments, and {@code result}. Each
 * overload of {@code add} is one of the aggregate; one without arguments is {@code name(*)}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface SqlAggregate {
  /** Its names in SQL, as for {@link SqlFunction}. */
  String[] value() default {};

  /** Makes one overload for each of these types, which {@code Object} then stands for. */
  String[] forEach() default {};

  /**
   * The engine's aggregate that gives the same result for a column, if there is one. A scan's
   * workers then compute it where they can.
   */
  Aggregate.Function[] inScan() default {};
}
