package dev.belfry.sql.plpgsql;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static dev.belfry.sql.spi.type.Types.INT8;

import dev.belfry.sql.spi.SqlRows;
import dev.belfry.sql.spi.SqlVariables;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.Identifiers;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Parses the statements about cursors, which are the session's. */
final class CursorParser {
  private static final SqlVariables NO_VARIABLES = SqlVariables.of(List.of(), List.of());

  private final Parsing parsing;
  private final Tokens in;

  CursorParser(Parsing parsing) {
    this.parsing = parsing;
    this.in = parsing.in;
  }

  /** Null if neither SCROLL nor NO SCROLL comes next. */
  static @Nullable Boolean scrolling(Tokens in) {
    return in.accept("no", "scroll") ? Boolean.FALSE : in.accept("scroll") ? Boolean.TRUE : null;
  }

  Step statement() {
    if (in.accept("open")) {
      return Step.of(open(cursor()));
    } else if (in.accept("close")) {
      Variable cursor = cursor();
      return Step.of(call -> command("CLOSE", cursor, call).close());
    }
    boolean isMove = in.take().is("move");
    Function<Activation, String> direction = direction(isMove);
    Variable cursor = cursor();
    if (!isMove) {
      in.expect("into");
    }
    List<Target> targets = isMove ? List.of() : parsing.targets();
    return Step.of(call -> {
      try (SqlRows rows =
          command((isMove ? "MOVE " : "FETCH ") + direction.apply(call) + " FROM", cursor, call)) {
        call.rowCount = isMove ? rows.count() : Target.assignNext(targets, rows, call) ? 1 : 0;
        call.setFound(call.rowCount > 0);
      }
    });
  }

  /** FOR over a bound cursor, which it opens and closes. */
  Function<Activation, LoopParser.Rounds> rounds(Target row) {
    Variable cursor = cursor();
    if (cursor.cursor() == null) {
      throw SqlError.SYNTAX.because("FOR needs a cursor that was declared with its query");
    }
    Consumer<Activation> open = open(cursor);
    return call -> {
      Object given = call.get(cursor);
      open.accept(call);
      return new LoopParser.Rounds() {
        @Override
        public boolean next() {
          try (SqlRows rows = command("FETCH NEXT FROM", cursor, call)) {
            return Target.assignNext(List.of(row), rows, call);
          }
        }

        @Override
        public void close() {
          command("CLOSE", cursor, call).close();
          call.put(cursor, given);
        }
      };
    };
  }

  private Variable cursor() {
    Variable variable = parsing.variable();
    if (variable.type() != PlpgsqlExtension.REFCURSOR) {
      throw SqlError.TYPE_MISMATCH.because("variable " + quote(variable.name()) + " is no cursor");
    }
    return variable;
  }

  private Consumer<Activation> open(Variable cursor) {
    BoundCursor bound = cursor.cursor();
    Map<Variable, Site> arguments = bound == null ? Map.of() : arguments(bound.parameters());
    Boolean scrolls = bound == null ? scrolling(in) : bound.scrolls();
    if (bound == null) {
      in.expect("for");
    }
    Query query = bound == null ? parsing.query(";") : new Query.Written(bound.query());
    return call -> {
      arguments.forEach((parameter, argument) -> {
        Site.Value given = argument.evaluate(call);
        call.assign(parameter, given.value(), given.type());
      });
      String name = (String) call.get(cursor);
      call.put(
          name == null ? Parsing.writable(cursor) : cursor, query.openCursor(call, name, scrolls));
    };
  }

  private Map<Variable, Site> arguments(List<Variable> parameters) {
    IdentityHashMap<Variable, Site> arguments = new IdentityHashMap<>();
    if (in.accept("(")) {
      do {
        String name = in.peek(1).is(":=") || in.peek(1).is("=>") ? in.name() : null;
        if (name != null) {
          in.take();
        }
        Variable parameter = (name == null
                ? parameters.stream().skip(arguments.size())
                : parameters.stream().filter(one -> one.name().equals(name)))
            .findFirst()
            .filter(one -> !arguments.containsKey(one))
            .orElseThrow(() ->
                SqlError.SYNTAX.because("the cursor has no such parameter, or it is given twice"));
        arguments.put(parameter, parsing.expression(",", ")"));
      } while (in.accept(","));
      in.expect(")");
    }
    if (arguments.size() < parameters.size()) {
      throw SqlError.SYNTAX.because("the cursor needs " + parameters.size() + " arguments");
    }
    return arguments;
  }

  /** In SQL's words. Only MOVE may pass more than one row. */
  private Function<Activation, String> direction(boolean isMove) {
    if (parsing.variableTokens() > 0 && (in.peek(1).is("into") || in.peek(1).is(";"))) {
      return call -> "NEXT";
    }
    String word =
        in.atOneOf("next", "prior", "first", "last", "absolute", "relative", "forward", "backward")
            ? in.name()
            : "";
    boolean isAll = in.accept("all");
    Site count = in.atOneOf("from", "in") ? null : parsing.expression("from", "in");
    if (!isMove && (isAll || (count != null && !word.matches("absolute|relative")))) {
      throw SqlError.NOT_SUPPORTED.because("FETCH gives just one row here");
    }
    in.expect(in.at("in") ? "in" : "from");
    return call -> word + " "
        + (isAll ? "ALL" : count == null ? "" : count.require(INT8, "a cursor's position", call));
  }

  private static SqlRows command(String words, Variable cursor, Activation call) {
    if (!(call.get(cursor) instanceof String name)) {
      throw SqlError.NULL_NOT_ALLOWED.because("cursor " + quote(cursor.name()) + " is NULL");
    }
    return call.sql.prepare(words + " " + Identifiers.spelled(name)).get(0).run(NO_VARIABLES);
  }
}
