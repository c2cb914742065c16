package dev.belfry.sql.plpgsql;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.util.Objects.requireNonNull;

import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.PreparedSql;
import dev.belfry.sql.spi.error.SqlError;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * What the parsers of one body share: their place, the names in force, and the pieces that all
 * read.
 */
final class Parsing {
  final Program program;
  final Tokens in;
  Namespace names;
  int nesting;

  Parsing(Program program, String code, Namespace names) {
    this.program = program;
    this.in = new Tokens(code, program.sql);
    this.names = names;
  }

  /** The expression up to one of some tokens. */
  Site expression(String... ends) {
    return expressionOf(in.textUntil(ends));
  }

  Site expressionOf(String text) {
    if (text.isBlank()) {
      throw SqlError.SYNTAX.because("an expression is missing");
    }
    return statementOf("SELECT " + text);
  }

  Site statementOf(String text) {
    List<PreparedSql> statements = program.sql.prepare(text);
    if (statements.size() != 1) {
      throw SqlError.SYNTAX.because("a statement of SQL is missing");
    }
    return new Site(statements.get(0), names);
  }

  /** A query, or EXECUTE with its parameters, up to a token. */
  Query query(String end) {
    if (!in.accept("execute")) {
      return new Query.Written(statementOf(in.textUntil(end)));
    }
    return new Query.Dynamic(expression("using", end), using(",", end));
  }

  /** Those of USING, each up to one of some tokens; none if that does not come next. */
  List<Site> using(String... ends) {
    return in.accept("using") ? commaList(() -> expression(ends)) : List.of();
  }

  <T> List<T> commaList(Supplier<T> item) {
    List<T> items = new ArrayList<>();
    do {
      items.add(item.get());
    } while (in.accept(","));
    return items;
  }

  /** How many tokens name a variable next: 1, 3 with a label, or 0. */
  int variableTokens() {
    String first = in.nameAt(0);
    String second = in.peek(1).is(".") ? in.nameAt(2) : null;
    if (first == null) {
      return 0;
    }
    Variable own = names.find(null, first);
    boolean isLabelled =
        second != null && (own == null || !own.isRow()) && names.find(first, second) != null;
    return isLabelled ? 3 : own == null ? 0 : 1;
  }

  Variable variable() {
    int tokens = variableTokens();
    String first = in.name();
    if (tokens == 0) {
      throw SqlError.SYNTAX.because(quote(first) + " is not a known variable");
    }
    return requireNonNull(
        tokens == 3 && in.accept(".") ? names.find(first, in.name()) : names.find(null, first));
  }

  Target target() {
    Variable variable = writable(variable());
    return new Target(variable, variable.isRow() && in.accept(".") ? in.name() : null);
  }

  List<Target> targets() {
    List<Target> targets = commaList(this::target);
    if (targets.size() > 1 && targets.stream().anyMatch(Target::isRow)) {
      throw SqlError.SYNTAX.because("a row cannot be one of several targets");
    }
    return targets;
  }

  static Variable writable(Variable variable) {
    if (variable.isConstant()) {
      throw new BelfryException("22005", "variable " + quote(variable.name()) + " is CONSTANT");
    }
    return variable;
  }

  /** The label after END must be the one before the block or loop. */
  void endLabel(String label) {
    if (in.nameAt(0) != null && !in.name().equals(label)) {
      throw SqlError.SYNTAX.because("the label after END is not that of its block or loop");
    }
  }
}
