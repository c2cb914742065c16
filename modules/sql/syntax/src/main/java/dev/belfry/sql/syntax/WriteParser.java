package dev.belfry.sql.syntax;

import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.FromItem.TableName;
import dev.belfry.sql.syntax.Query.With;
import dev.belfry.sql.syntax.Statement.Assignment;
import dev.belfry.sql.syntax.Statement.OnConflict;
import dev.belfry.sql.syntax.Statement.Returning;
import dev.belfry.sql.syntax.Statement.When;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parses INSERT, UPDATE, DELETE and MERGE. */
record WriteParser(Grammar grammar) {
  /** One of these, or a query. */
  Statement.Data statement() {
    With with = grammar.queries.with();
    if (in().accept("insert")) {
      return insert(with);
    } else if (in().accept("update")) {
      return new Statement.Update(
          with, from().target(true), assignments(), from().listAfter("from"), where(), returning());
    } else if (in().accept("delete")) {
      in().expect("from");
      return new Statement.Delete(
          with, from().target(true), from().listAfter("using"), where(), returning());
    } else if (in().accept("merge")) {
      return merge(with);
    }
    return new Statement.Select(grammar.queries.after(with));
  }

  private Statement.Insert insert(With with) {
    in().expect("into");
    TableName table = from().target(false);
    boolean atQuery = in().at("(", "select")
        || in().at("(", "with")
        || in().at("(", "table")
        || in().at("(", "values", "(")
        || in().at("(", "(");
    List<ColumnTarget> columns = atQuery ? List.of() : selectors().optionalTargets();
    Overriding overriding = Overriding.read(in());
    Query rows = in().accept("default", "values")
        ? Query.of(new Query.Values(List.of(List.of())))
        : grammar.queries.query();
    OnConflict onConflict = in().accept("on", "conflict") ? onConflict() : null;
    return new Statement.Insert(with, table, columns, overriding, rows, onConflict, returning());
  }

  private OnConflict onConflict() {
    String constraint = in().accept("on", "constraint") ? in().name() : null;
    List<Expression> keys = constraint == null && in().at("(")
        ? in().parenthesized(grammar.expressions::expression)
        : List.of();
    Expression indexWhere = keys.isEmpty() ? null : grammar.optional("where");
    in().expect("do");
    if (in().accept("nothing")) {
      return new OnConflict(keys, indexWhere, constraint, List.of(), null);
    }
    if (keys.isEmpty() && constraint == null) {
      throw in().failure(SqlError.SYNTAX, "ON CONFLICT DO UPDATE needs columns or a constraint");
    }
    in().expect("update");
    return new OnConflict(keys, indexWhere, constraint, assignments(), grammar.optional("where"));
  }

  private Statement.Merge merge(With with) {
    if (with.recursive()) {
      throw in().failure(SqlError.SYNTAX, "MERGE takes no WITH RECURSIVE");
    }
    in().expect("into");
    TableName table = from().target(true);
    in().expect("using");
    FromItem source = from().item();
    in().expect("on");
    Expression on = grammar.expressions.expression();
    List<When> clauses = new ArrayList<>();
    do {
      in().expect("when");
      When clause = when();
      if (clauses.stream()
          .anyMatch(one -> one.match() == clause.match() && one.condition() == null)) {
        throw in().failure(SqlError.SYNTAX, "a WHEN without a condition hides those after it");
      }
      clauses.add(clause);
    } while (in().at("when"));
    return new Statement.Merge(with, table, source, on, clauses, returning());
  }

  private When when() {
    MergeMatch match = in().accept("not") ? MergeMatch.NOT_MATCHED : MergeMatch.MATCHED;
    in().expect("matched");
    if (match == MergeMatch.NOT_MATCHED && !in().accept("by", "target")) {
      match = in().accept("by", "source") ? MergeMatch.NOT_MATCHED_BY_SOURCE : match;
    }
    Expression condition = grammar.optional("and");
    in().expect("then");
    if (in().accept("do", "nothing")) {
      return new When(
          match, condition, RowAction.NOTHING, List.of(), List.of(), Overriding.NOTHING, List.of());
    } else if (match == MergeMatch.NOT_MATCHED) {
      in().expect("insert");
      List<ColumnTarget> columns = selectors().optionalTargets();
      return new When(
          match, condition, RowAction.INSERT, List.of(), columns, Overriding.read(in()), oneRow());
    } else if (in().accept("delete")) {
      return new When(
          match, condition, RowAction.DELETE, List.of(), List.of(), Overriding.NOTHING, List.of());
    }
    in().expect("update");
    return new When(
        match,
        condition,
        RowAction.UPDATE,
        assignments(),
        List.of(),
        Overriding.NOTHING,
        List.of());
  }

  private List<Expression> oneRow() {
    if (in().accept("default", "values")) {
      return List.of();
    }
    in().expect("values");
    return in().parenthesized(grammar.expressions::expressionOrDefault);
  }

  private List<Assignment> assignments() {
    in().expect("set");
    return in().commaList(() -> {
      int position = in().position();
      boolean isRow = in().at("(");
      List<ColumnTarget> columns =
          isRow ? selectors().optionalTargets() : List.of(selectors().target());
      in().expect("=");
      return new Assignment(columns, isRow, grammar.expressions.expressionOrDefault(), position);
    });
  }

  private @Nullable Expression where() {
    if (in().accept("where", "current", "of")) {
      return new Expression.CurrentOf(in().name());
    }
    return grammar.optional("where");
  }

  private Returning returning() {
    if (!in().accept("returning")) {
      return new Returning(List.of(), null, null);
    }
    Map<String, String> aliases = new HashMap<>();
    if (in().accept("with")) {
      in().parenthesized(() -> {
        if ((!in().at("old") && !in().at("new"))
            || aliases.containsKey(in().peek().value())) {
          throw in().unexpected();
        }
        String version = in().take().value();
        in().expect("as");
        return aliases.computeIfAbsent(version, key -> in().name());
      });
    }
    return new Returning(
        in().commaList(grammar.queries::target), aliases.get("old"), aliases.get("new"));
  }

  private SelectorParser selectors() {
    return new SelectorParser(grammar);
  }

  private FromParser from() {
    return new FromParser(grammar);
  }

  private TokenStream in() {
    return grammar.in;
  }
}
