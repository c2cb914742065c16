package dev.belfry.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement that defines a type or an extension. */
public sealed interface TypeStatement
    permits DomainStatement,
        TypeStatement.CreateEnum,
        TypeStatement.CreateComposite,
        TypeStatement.AlterType,
        TypeStatement.DropTypes,
        TypeStatement.CreateExtension,
        TypeStatement.DropExtensions {
  record CreateEnum(QualifiedName name, List<String> labels) implements TypeStatement {}

  record CreateComposite(QualifiedName name, List<AddAttribute> attributes)
      implements TypeStatement {}

  /** Its changes are made in order. */
  record AlterType(QualifiedName name, List<Change> changes) implements TypeStatement {}

  record DropTypes(boolean ifExists, List<TypeName> names, boolean cascade, boolean areDomains)
      implements TypeStatement {}

  record CreateExtension(
      boolean ifAbsent,
      String name,
      @Nullable String schema,
      @Nullable String version) implements TypeStatement {}

  record DropExtensions(boolean ifExists, List<String> names) implements TypeStatement {}

  /** One change of ALTER TYPE. */
  sealed interface Change {}

  record RenameType(String to) implements Change {}

  /** Without a neighbour it comes last. */
  record AddLabel(
      boolean ifAbsent,
      String label,
      boolean before,
      @Nullable String neighbour) implements Change {}

  record RenameLabel(String from, String to) implements Change {}

  record AddAttribute(String name, TypeName type) implements Change {}

  record DropAttribute(boolean ifExists, String name) implements Change {}

  record RenameAttribute(String from, String to) implements Change {}

  record RetypeAttribute(String name, TypeName type) implements Change {}
}
