package dev.belfry.sql.expression;

import dev.belfry.sql.syntax.Term;
import org.jspecify.annotations.Nullable;

/** What the names in an expression mean. */
public interface Scope {
  /** The column of that name. Fails if there is none. */
  Expr column(Term.Name name);

  /** What stands for a whole term, as an aggregate or a grouping key does; otherwise null. */
  default @Nullable Expr substitute(Term term) {
    return null;
  }
}
