package dev.belfry.sql.syntax;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A statement that defines a trigger. */
public sealed interface TriggerStatement {
  /**
   * CREATE TRIGGER.
   *
   * @param columns those of UPDATE OF
   * @param deferral null unless it is a constraint
   */
  record Create(
      String name,
      boolean orReplace,
      QualifiedName table,
      TriggerTiming timing,
      Set<WriteKind> writes,
      List<String> columns,
      boolean isForRow,
      @Nullable Deferral deferral,
      @Nullable String oldTable,
      @Nullable String newTable,
      @Nullable Expression condition,
      QualifiedName function,
      List<String> arguments)
      implements TriggerStatement {}

  record Rename(String name, QualifiedName table, String newName) implements TriggerStatement {}

  record Drop(String name, QualifiedName table, boolean ifExists) implements TriggerStatement {}
}
