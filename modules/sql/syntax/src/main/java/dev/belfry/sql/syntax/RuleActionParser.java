package dev.belfry.sql.syntax;

import org.jspecify.annotations.Nullable;

/** Parses the {@link RuleAction}s. */
final class RuleActionParser {
  private final Grammar grammar;
  private final TokenStream in;
  private final ConstraintParser constraints;

  RuleActionParser(Grammar grammar) {
    this.grammar = grammar;
    this.in = grammar.in;
    this.constraints = new ConstraintParser(grammar);
  }

  /** Null, with nothing taken, if another kind of action comes next. */
  @Nullable
  RuleAction action() {
    if (in.at("add") && constraints.startsAt(1)) {
      in.take();
      return new RuleAction.AddConstraint(constraints.ofTable());
    } else if (in.accept("drop", "constraint")) {
      boolean ifExists = in.accept("if", "exists");
      return new RuleAction.DropConstraint(
          in.name(), ifExists, !in.accept("restrict") && in.accept("cascade"));
    } else if (in.accept("validate", "constraint")) {
      return new RuleAction.ValidateConstraint(in.name());
    } else if (in.accept("alter", "constraint")) {
      return new RuleAction.DeferConstraint(in.name(), constraints.traits().deferral());
    } else if (in.accept("rename", "constraint")) {
      String name = in.name();
      in.expect("to");
      return new RuleAction.RenameConstraint(name, in.name());
    }
    return in.at("alter") ? ofColumn() : ofTriggers();
  }

  private @Nullable RuleAction ofColumn() {
    int verb = in.peek(1).is("column") ? 3 : 2;
    boolean sets = in.peek(verb).is("set");
    boolean isDefault = in.peek(verb + 1).is("default");
    if (!(sets || in.peek(verb).is("drop")) || !(isDefault || in.peek(verb + 1).is("expression"))) {
      return null;
    }
    in.take();
    in.accept("column");
    String column = in.name();
    in.expect(sets ? "set" : "drop", isDefault ? "default" : "expression");
    if (isDefault) {
      return new RuleAction.SetDefault(column, sets ? grammar.expressions.expression() : null);
    } else if (!sets) {
      return new RuleAction.SetExpression(column, null, in.accept("if", "exists"));
    }
    in.expect("as");
    return new RuleAction.SetExpression(
        column, grammar.enclosed(grammar.expressions::expression), false);
  }

  private @Nullable RuleAction ofTriggers() {
    TriggerState state;
    if (in.accept("disable", "trigger")) {
      state = TriggerState.DISABLED;
    } else if (in.accept("enable", "trigger")) {
      state = TriggerState.ORIGIN;
    } else if (in.accept("enable", "replica", "trigger")) {
      state = TriggerState.REPLICA;
    } else if (in.accept("enable", "always", "trigger")) {
      state = TriggerState.ALWAYS;
    } else {
      return null;
    }
    boolean isAll = in.accept("all");
    return new RuleAction.SwitchTriggers(
        isAll || in.accept("user") ? null : in.name(), isAll, state);
  }
}
