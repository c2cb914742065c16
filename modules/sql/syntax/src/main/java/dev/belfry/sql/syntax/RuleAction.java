package dev.belfry.sql.syntax;

import org.jspecify.annotations.Nullable;

/** An action of ALTER TABLE on a constraint, a trigger or a column's expression. */
public sealed interface RuleAction extends TableAction {
  record AddConstraint(ConstraintSpec constraint) implements RuleAction {}

  record DropConstraint(String name, boolean ifExists, boolean cascade) implements RuleAction {}

  record ValidateConstraint(String name) implements RuleAction {}

  record DeferConstraint(String name, Deferral deferral) implements RuleAction {}

  record RenameConstraint(String name, String newName) implements RuleAction {}

  /** Without a value it is DROP DEFAULT. */
  record SetDefault(String column, @Nullable Expression value) implements RuleAction {}

  /** Without a value it is DROP EXPRESSION. */
  record SetExpression(String column, @Nullable Expression value, boolean ifExists)
      implements RuleAction {}

  /** Without a name it is for all triggers, and with {@code foreignKeysToo} for those keys too. */
  record SwitchTriggers(@Nullable String name, boolean foreignKeysToo, TriggerState state)
      implements RuleAction {}
}
