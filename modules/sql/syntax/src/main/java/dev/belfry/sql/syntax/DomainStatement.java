package dev.belfry.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement that creates or alters a domain. */
public sealed interface DomainStatement extends TypeStatement {
  QualifiedName name();

  /** The column of a NOT NULL means nothing. */
  record Create(
      QualifiedName name,
      TypeName over,
      @Nullable Expression defaultValue,
      List<ConstraintSpec> constraints)
      implements DomainStatement {}

  /** The column of an action means nothing. */
  record Alter(QualifiedName name, RuleAction action) implements DomainStatement {}

  record SetNotNull(QualifiedName name, boolean isNotNull) implements DomainStatement {}

  record Rename(QualifiedName name, String newName) implements DomainStatement {}
}
