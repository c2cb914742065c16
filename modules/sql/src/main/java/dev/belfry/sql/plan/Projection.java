package dev.belfry.sql.plan;

import com.google.common.base.Ascii;
import dev.belfry.sql.error.Failure;
import dev.belfry.sql.expression.Binder;
import dev.belfry.sql.expression.Expr;
import dev.belfry.sql.expression.Frame;
import dev.belfry.sql.expression.Scope;
import dev.belfry.sql.expression.TableScope;
import dev.belfry.sql.expression.Values;
import dev.belfry.sql.syntax.Statement.Target;
import dev.belfry.sql.syntax.Term;
import dev.belfry.sql.type.ResultColumn;
import dev.belfry.sql.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A select list or a RETURNING list. */
final class Projection {
  /** PostgreSQL's limit, which the wire protocol's 16-bit counts also need. */
  private static final int MAX_COLUMNS = 1664;

  private static final String UNNAMED = "?column?";

  final List<Expr> expressions = new ArrayList<>();
  final List<ResultColumn> columns = new ArrayList<>();

  /** A target with its name, and with any {@code *} spelled out. */
  record Named(String name, Term term) {}

  /** {@code expected} has the types that literals and parameters take, as far as it goes. */
  Projection(
      Binder binder, List<Named> targets, Scope scope, TableScope table, List<SqlType> expected) {
    for (Named target : targets) {
      int position = expressions.size();
      Expr bound = binder
          .bind(target.term(), scope)
          .orTyped(position < expected.size() ? expected.get(position) : SqlType.TEXT);
      expressions.add(bound);
      columns.add(
          target.term() instanceof Term.Name name
              ? ResultColumn.of(target.name(), table.columns().get(table.find(name.column())))
              : ResultColumn.of(target.name(), bound.type()));
    }
  }

  static Projection returning(Binder binder, List<Target> targets, TableScope table) {
    return new Projection(binder, expand(targets, table), table, table, List.of());
  }

  static List<Named> expand(List<Target> targets, TableScope table) {
    List<Named> named = new ArrayList<>();
    for (Target target : targets) {
      if (target.term() instanceof Term.Star star) {
        table.expand(star.table()).forEach(name -> named.add(new Named(name.column(), name)));
      } else {
        String alias = target.alias();
        named.add(new Named(alias == null ? nameOf(target.term()) : alias, target.term()));
      }
      if (named.size() > MAX_COLUMNS) {
        throw Failure.LIMIT_EXCEEDED.because("a result has at most " + MAX_COLUMNS + " columns");
      }
    }
    return named;
  }

  @Nullable
  Object[] of(Values row, Frame frame) {
    return Expr.evaluateAll(expressions, frame.at(row));
  }

  /** A column or function names its result through any casts; failing that, the outer form does. */
  private static String nameOf(Term term) {
    Term inner = term;
    while (inner instanceof Term.Cast cast) {
      inner = cast.operand();
    }
    if (inner instanceof Term.Name name) {
      return name.column();
    } else if (inner instanceof Term.Call call) {
      return call.function();
    } else if (term instanceof Term.Cast cast) {
      SqlType type = cast.type().type();
      return Ascii.toLowerCase(type.element().orElse(type).name());
    } else if (term instanceof Term.Compound compound) {
      return switch (compound.form()) {
        case CASE, CASE_OF -> "case";
        case ARRAY -> "array";
        default -> UNNAMED;
      };
    }
    return UNNAMED;
  }
}
