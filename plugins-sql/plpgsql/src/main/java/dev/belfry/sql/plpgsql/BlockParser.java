package dev.belfry.sql.plpgsql;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static dev.belfry.sql.spi.type.Types.TEXT;
import static dev.belfry.sql.spi.type.Types.UNKNOWN;

import dev.belfry.sql.spi.NestedSql.DeclaredType;
import dev.belfry.sql.spi.NestedSql.Token;
import dev.belfry.sql.spi.SqlVariables;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;

/** Parses blocks, with their declarations and their handlers. */
final class BlockParser {
  private final Parsing parsing;
  private final Program program;
  private final Tokens in;

  BlockParser(Parsing parsing) {
    this.parsing = parsing;
    this.program = parsing.program;
    this.in = parsing.in;
  }

  Step program() {
    while (in.accept("#")) {
      if (in.accept("variable_conflict") && in.atOneOf("error", "use_variable", "use_column")) {
        program.conflict = SqlVariables.Conflict.valueOf(in.name().toUpperCase(Locale.ROOT));
      } else { // these only say how much to tell
        in.expect(in.at("option") ? "option" : "print_strict_params");
        in.take();
      }
    }
    Step body = block(label());
    in.accept(";");
    if (in.peek().kind() != Token.Kind.END) {
      throw in.unexpected();
    }
    return body;
  }

  /** Empty if none comes next. */
  String label() {
    if (!in.accept("<<")) {
      return "";
    }
    String label = in.name();
    in.expect(">>");
    return label;
  }

  Step block(String label) {
    Namespace outer = parsing.names;
    Namespace start = outer.entering(label, false);
    parsing.names = start;
    List<Step> steps = new ArrayList<>();
    while (in.accept("declare")) {
      while (!in.atOneOf("begin", "declare")) {
        steps.add(declaration());
      }
    }
    in.expect("begin");
    Step body = new StatementParser(parsing).statementsUntil("end", "exception");
    steps.add(in.accept("exception") ? handlers(body) : body);
    in.expect("end");
    parsing.endLabel(label);
    parsing.names = outer;
    Step all = Step.inOrder(steps);
    return call -> {
      Jump jump = all.run(call);
      return jump != null && jump.endsAt(start) ? null : jump;
    };
  }

  private Step declaration() {
    int line = in.line();
    String name = in.name();
    if (parsing.names.hasInOwnBlock(name)) {
      throw SqlError.SYNTAX.because(quote(name) + " is declared twice");
    }
    Variable variable;
    Site initial = null;
    if (in.accept("alias", "for")) {
      if (parsing.variableTokens() == 0) {
        throw SqlError.UNKNOWN_OBJECT.because("there is no variable " + quote(in.name()));
      }
      parsing.names = parsing.names.with(name, parsing.variable());
      in.expect(";");
      return call -> null;
    } else if (in.atOneOf("cursor", "scroll") || in.at("no", "scroll")) {
      variable = program.declare(
          name,
          new DeclaredType(PlpgsqlExtension.REFCURSOR, SqlType.NO_MODIFIER),
          false,
          false,
          cursor());
    } else {
      boolean isConstant = in.accept("constant");
      DeclaredType type = type(";", "collate", "not", "=", ":=", "default");
      if (in.accept("collate")) {
        parsing.expressionOf("''::text COLLATE " + in.textUntil(";", "not", "=", ":=", "default"));
      }
      boolean isNotNull = in.accept("not", "null");
      initial = in.acceptAssignment() || in.accept("default") ? parsing.expression(";") : null;
      if (isNotNull && initial == null) {
        throw SqlError.NULL_NOT_ALLOWED.because(
            "variable " + quote(name) + " is NOT NULL, and so needs a value");
      }
      variable = program.declare(name, type, isConstant, isNotNull, null);
    }
    in.expect(";");
    parsing.names = parsing.names.with(name, variable);
    Site value = initial;
    return Step.of(call -> {
      call.line = line;
      call.activity = "during statement block local variable initialization";
      Site.Value first = value == null ? new Site.Value(null, UNKNOWN) : value.evaluate(call);
      call.assign(variable, first.value(), first.type());
    });
  }

  private BoundCursor cursor() {
    Boolean scrolls = CursorParser.scrolling(in);
    in.expect("cursor");
    Namespace outer = parsing.names;
    List<Variable> parameters = List.of();
    if (in.accept("(")) {
      parameters =
          parsing.commaList(() -> program.declare(in.name(), type(",", ")"), false, false, null));
      parameters.forEach(
          parameter -> parsing.names = parsing.names.with(parameter.name(), parameter));
      in.expect(")");
    }
    in.expect(in.at("is") ? "is" : "for");
    Site query = parsing.statementOf(in.textUntil(";"));
    parsing.names = outer;
    return new BoundCursor(parameters, query, scrolls);
  }

  private DeclaredType type(String... ends) {
    int tokens = parsing.variableTokens();
    if (tokens > 0 && in.peek(tokens).is("%") && in.peek(tokens + 1).is("type")) {
      DeclaredType same = parsing.variable().declared();
      in.expect("%", "type");
      return in.textUntil(ends).isBlank() ? same : program.sql.arrayOf(same);
    }
    DeclaredType type = program.sql.type(in.textUntil(ends));
    if (type.type().category() == SqlType.Category.PSEUDO && !(type.type() instanceof RowType)) {
      throw SqlError.NOT_SUPPORTED.because("no variable can have type " + type.type());
    }
    return type;
  }

  private Step handlers(Step body) {
    Variable state =
        program.declare("sqlstate", new DeclaredType(TEXT, SqlType.NO_MODIFIER), true, false, null);
    Variable message = program.declare("sqlerrm", state.declared(), true, false, null);
    parsing.names = parsing.names.with(state.name(), state).with(message.name(), message);
    List<GuardedBlock.Handler> handlers = new ArrayList<>();
    do {
      in.expect("when");
      Predicate<String> catches = condition();
      while (in.accept("or")) {
        catches = catches.or(condition());
      }
      in.expect("then");
      handlers.add(new GuardedBlock.Handler(
          catches, new StatementParser(parsing).statementsUntil("when", "end")));
    } while (in.at("when"));
    return new GuardedBlock(body, handlers, state, message);
  }

  private Predicate<String> condition() {
    if (in.accept("others")) {
      return Conditions::isCaughtByOthers;
    }
    String wanted =
        in.accept("sqlstate") ? Conditions.checked(in.string()) : Conditions.codeOf(in.name());
    return code -> Conditions.covers(wanted, code);
  }
}
