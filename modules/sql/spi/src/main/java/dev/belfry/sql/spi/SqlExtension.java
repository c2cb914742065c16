package dev.belfry.sql.spi;

import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Adds functions, operators, casts, types and languages to SQL. It is found as an OSGi service, or
 * through {@link java.util.ServiceLoader}, where a named module must open its package.
 *
 * <p>A routine is a Java method with one of the annotations {@link SqlFunction},
 * {@link SqlOperator}, {@link SqlComparison}, {@link SqlCast}, {@link SqlAggregate} and
 * {@link SqlTableFunction}. It is static, or a method of the extension itself, and many threads
 * call it at once. Its SQL types follow from its Java types: each {@link SqlType#valueClass}, their
 * primitives, {@code List} for an array and {@code Object} for any type. Beside its arguments it
 * may take a {@link CallContext}, and the {@link SqlType} that {@code Object} stands for or else
 * the {@link CallTypes}. To fail, it throws a {@link BelfryException}.
 *
 * <p>An extension serves whole or not at all. One with a malformed routine, or with a name or
 * signature that another already has, is refused. Its code is not called once its service has been
 * unregistered, unless a statement outlasts the wait for it.
 */
@ConsumerType
public interface SqlExtension {
  /** Of several with one name, the last to arrive takes the place of the others. */
  default String name() {
    return getClass().getName();
  }

  /** What {@code pg_available_extensions} says, if not the version of its bundle or jar. */
  default Optional<String> version() {
    return Optional.empty();
  }

  /** Whether a database has its routines only after {@code CREATE EXTENSION} with its name. */
  default boolean needsCreation() {
    return false;
  }

  /** The classes that declare its routines. */
  default List<Class<?>> routines() {
    return List.of(getClass());
  }

  /** Its types. Each brings its array type, and its comparisons if it has an order. */
  default List<SqlType> types() {
    return List.of();
  }

  /** Its languages. */
  default List<Language> languages() {
    return List.of();
  }

  /** Its relations of {@code pg_catalog} and {@code information_schema}. */
  default List<SystemRelation> relations() {
    return List.of();
  }
}
