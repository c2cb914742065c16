package dev.belfry.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Gives each test a database of its own, in memory, and drops it afterwards. The database is a copy
 * of one that is migrated once for all tests that name the same scripts and migrations.
 *
 * <p>A test, its constructor and its {@code @BeforeEach} and {@code @AfterEach} methods may take a
 * {@link TestDatabase}, a {@link javax.sql.DataSource}, a {@link java.sql.Connection} or a
 * {@link dev.belfry.api.Database}. Tests may run in parallel.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(BelfryExtension.class)
public @interface BelfryTest {
  /** SQL scripts in UTF-8, by their names from the root of the class path. They run first. */
  String[] scripts() default {};

  /** What runs after the scripts. Each class has a constructor without arguments. */
  Class<? extends Migration>[] migrations() default {};
}
