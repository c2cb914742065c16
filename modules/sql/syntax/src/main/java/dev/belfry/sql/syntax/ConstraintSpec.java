package dev.belfry.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A constraint as it is written, with a column or by itself. */
public sealed interface ConstraintSpec {
  @Nullable
  String name();

  /** PRIMARY KEY or UNIQUE. With an {@code index} it takes that over, and lists no columns. */
  record Key(
      @Nullable String name,
      boolean isPrimary,
      List<String> columns,
      List<String> included,
      boolean nullsNotDistinct,
      @Nullable String index,
      Deferral deferral)
      implements ConstraintSpec {}

  record Check(@Nullable String name, Expression condition, boolean isValid)
      implements ConstraintSpec {}

  record NotNull(@Nullable String name, String column) implements ConstraintSpec {}

  /**
   * A foreign key.
   *
   * @param parentColumns empty for the parent's primary key
   * @param cleared the columns that ON DELETE SET changes; empty for all
   */
  record References(
      @Nullable String name,
      List<String> columns,
      QualifiedName parent,
      List<String> parentColumns,
      boolean matchesFull,
      ReferentialAction onUpdate,
      ReferentialAction onDelete,
      List<String> cleared,
      Deferral deferral,
      boolean isValid)
      implements ConstraintSpec {}
}
