package dev.belfry.sql.syntax;

import dev.belfry.sql.spi.RoutineSource.Mode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A statement that defines a function or a procedure. */
public sealed interface RoutineStatement {
  /** What a statement calls the routine. */
  enum Kind {
    FUNCTION,
    PROCEDURE,
    ROUTINE
  }

  /** Its {@code name} may be empty. {@code defaultValue} is an expression's text. */
  record Parameter(
      String name,
      Mode mode,
      boolean isVariadic,
      TypeReference type,
      @Nullable String defaultValue) {}

  /**
   * What RETURNS says.
   *
   * @param type null for a table, whose columns are the last parameters
   */
  record Result(@Nullable TypeReference type, boolean isSet) {}

  /** With {@code isStandard}, it was written as RETURN or BEGIN ATOMIC and not as a string. */
  record Body(String code, boolean isStandard) {}

  /** One that may be SET for a call. A null name is all of them, and a null value removes it. */
  record Setting(@Nullable String name, @Nullable String value, boolean fromCurrent) {}

  /** The options that both CREATE and ALTER take. Each word's value is in lower case. */
  record Options(Map<String, String> words, List<Setting> settings) {}

  /** A name, with the parameters if they are written. */
  record Target(QualifiedName name, @Nullable List<Parameter> parameters) {}

  record Create(
      Kind kind,
      boolean orReplace,
      QualifiedName name,
      List<Parameter> parameters,
      @Nullable Result result,
      String language,
      Body body,
      Options options)
      implements RoutineStatement {}

  record Alter(Kind kind, Target target, Options options) implements RoutineStatement {}

  /** RENAME TO, SET SCHEMA or OWNER TO. What is null stays. */
  record Move(
      Kind kind,
      Target target,
      @Nullable String name,
      @Nullable String schema,
      @Nullable String owner)
      implements RoutineStatement {}

  record Drop(Kind kind, boolean ifExists, List<Target> targets, boolean cascade)
      implements RoutineStatement {}
}
