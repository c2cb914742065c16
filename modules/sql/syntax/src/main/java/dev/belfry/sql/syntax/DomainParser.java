package dev.belfry.sql.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Parses CREATE and ALTER DOMAIN, after those words. */
record DomainParser(Grammar grammar, TokenStream in, ConstraintParser constraints) {
  DomainParser(Grammar grammar) {
    this(grammar, grammar.in, new ConstraintParser(grammar));
  }

  DomainStatement create() {
    QualifiedName name = QualifiedName.read(in);
    in.accept("as");
    TypeName over = new TypeParser(in).type();
    Expression defaultValue = null;
    List<ConstraintSpec> given = new ArrayList<>();
    while (!in.atStatementEnd()) {
      String constraint = constraints.optionalName();
      if (defaultValue == null && in.accept("default")) {
        defaultValue = grammar.expressions.simpleExpression();
      } else if (!in.accept("null") && !new TypeParser(in).skipCollation()) {
        given.add(constraint(constraint));
      }
    }
    return new DomainStatement.Create(name, over, defaultValue, given);
  }

  DomainStatement alter(QualifiedName name) {
    if (in.accept("rename", "to")) {
      return new DomainStatement.Rename(name, in.name());
    } else if (in.accept("add")) {
      return new DomainStatement.Alter(
          name, new RuleAction.AddConstraint(constraint(constraints.optionalName())));
    } else if (in.peek(1).is("constraint") && !in.at("alter")) {
      return new DomainStatement.Alter(
          name,
          Optional.ofNullable(new RuleActionParser(grammar).action()).orElseThrow(in::unexpected));
    }
    boolean sets = !in.accept("drop");
    if (sets) {
      in.expect("set");
    }
    if (in.accept("not", "null")) {
      return new DomainStatement.SetNotNull(name, sets);
    }
    in.expect("default");
    return new DomainStatement.Alter(
        name, new RuleAction.SetDefault("", sets ? grammar.expressions.expression() : null));
  }

  private ConstraintSpec constraint(@Nullable String name) {
    return in.accept("not", "null")
        ? new ConstraintSpec.NotNull(name, "")
        : constraints.check(name);
  }
}
