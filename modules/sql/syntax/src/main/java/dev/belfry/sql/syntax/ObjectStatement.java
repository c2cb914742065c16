package dev.belfry.sql.syntax;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A statement about schemas, sequences or views, or about objects of any kind. */
public sealed interface ObjectStatement extends Statement.Definition {
  /** A null name is the owner's, and a null owner the current user. */
  record CreateSchema(
      @Nullable String name,
      boolean ifAbsent,
      @Nullable String owner,
      List<Statement.Definition> elements)
      implements ObjectStatement {}

  record CreateSequence(NewRelation relation, SequenceOptions options) implements ObjectStatement {}

  /** Its options include {@code check_option}. */
  record CreateView(
      NewRelation relation,
      boolean orReplace,
      List<String> columns,
      String query,
      Map<String, String> options)
      implements ObjectStatement {}

  record CreateMaterializedView(
      NewRelation relation, List<String> columns, String query, boolean withData)
      implements ObjectStatement {}

  record Refresh(QualifiedName name, boolean concurrently, boolean withData)
      implements ObjectStatement {}

  /** With {@code only}, a table's partitions are left out. */
  record Alter(
      ObjectKind kind,
      boolean ifExists,
      boolean only,
      QualifiedName name,
      List<TableAction> actions)
      implements ObjectStatement {}

  record Drop(ObjectKind kind, boolean ifExists, List<QualifiedName> names, boolean cascade)
      implements ObjectStatement {}

  record Truncate(List<FromItem.TableName> tables, boolean restartsIdentity, boolean cascade)
      implements ObjectStatement {}

  /**
   * An empty text removes it.
   *
   * @param part the column, constraint or trigger, whose table or domain {@code name} then is
   */
  record Comment(
      ObjectKind kind, QualifiedName name, @Nullable String part, String text)
      implements ObjectStatement {}

  record CommentOnRoutine(RoutineStatement.Kind kind, RoutineStatement.Target target, String text)
      implements ObjectStatement {}
}
