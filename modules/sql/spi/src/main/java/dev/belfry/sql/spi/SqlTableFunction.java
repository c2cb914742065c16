package dev.belfry.sql.spi;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.Iterator;

/**
 * Makes a method a function that gives rows, for FROM. It returns an {@link Iterator} of values, or
 * of records whose components are the columns. One that is {@link AutoCloseable} is closed.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface SqlTableFunction {
  /** Its names in SQL, as for {@link SqlFunction}. */
  String[] value() default {};
}
