package dev.belfry.sql.spi;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Makes a method a function that gives one value. Methods of one name are its overloads. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface SqlFunction {
  /** Its names in SQL. Without any, {@code wordCount} is {@code word_count}. */
  String[] value() default {};
}
