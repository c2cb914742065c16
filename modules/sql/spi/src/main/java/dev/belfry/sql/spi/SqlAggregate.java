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
 *
 * <p>In a window, {@code result} is called between the rows, so it must leave the object as it is.
 * An object that does not grow with its rows should also have {@code merge}, which takes another of
 * its class, adds the rows of that, and neither changes nor keeps it. The aggregate then runs in
 * parallel, and slides over a window quickly.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface SqlAggregate {
  /** How an aggregate is called. */
  enum Kind {
    PLAIN,
    /**
     * As {@code name(a) WITHIN GROUP (ORDER BY b)}: {@code add} gets each {@code b} in that order,
     * and {@code result} takes {@code a}.
     */
    ORDERED_SET,
    /**
     * The same, with an {@code a} for each {@code b}. {@code add} takes the sign by which a row
     * compares with them, and whether it differs from the row before.
     */
    HYPOTHETICAL
  }

  /** How it is called. */
  Kind kind() default Kind.PLAIN;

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
