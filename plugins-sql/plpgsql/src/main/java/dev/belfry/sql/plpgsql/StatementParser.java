package dev.belfry.sql.plpgsql;

import static dev.belfry.sql.spi.type.Types.VOID;

import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.SqlRows;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Parses a list of statements, and those of them that decide or return. */
final class StatementParser {
  /** Each level takes several frames of the stack, when it is parsed and when it runs. */
  private static final int MAX_NESTING = 64;

  private final Parsing parsing;
  private final Program program;
  private final Tokens in;

  StatementParser(Parsing parsing) {
    this.parsing = parsing;
    this.program = parsing.program;
    this.in = parsing.in;
  }

  Step statementsUntil(String... ends) {
    if (++parsing.nesting > MAX_NESTING) {
      throw SqlError.TOO_COMPLEX.because(
          "blocks, loops and branches nest at most " + MAX_NESTING + " levels deep");
    }
    List<Step> steps = new ArrayList<>();
    while (!in.atOneOf(ends)) {
      int line = in.line();
      String activity = "at " + activity();
      Step step = statement();
      in.expect(";");
      steps.add(call -> {
        call.line = line;
        call.activity = activity;
        return step.run(call);
      });
    }
    parsing.nesting--;
    return Step.inOrder(steps);
  }

  /** What an error's context calls the statement that comes next. */
  private String activity() {
    if (atAssignment()) {
      return "assignment";
    }
    return in.atOneOf(
            "assert",
            "call",
            "case",
            "close",
            "commit",
            "execute",
            "fetch",
            "for",
            "foreach",
            "if",
            "move",
            "open",
            "perform",
            "raise",
            "return",
            "rollback",
            "while")
        ? in.peek().value().toUpperCase(Locale.ROOT)
        : in.at("get") ? "GET DIAGNOSTICS" : "SQL statement";
  }

  private boolean atAssignment() {
    int tokens = parsing.variableTokens();
    return tokens > 0 && Stream.of(":=", "=", "[", ".").anyMatch(in.peek(tokens)::is);
  }

  private Step statement() {
    BlockParser blocks = new BlockParser(parsing);
    String label = blocks.label();
    if (in.atOneOf("declare", "begin")) {
      return blocks.block(label);
    } else if (in.atOneOf("loop", "while", "for", "foreach") || !label.isEmpty()) {
      return new LoopParser(parsing, label).loop();
    } else if (atAssignment()) {
      return assignment();
    } else if (in.accept("if")) {
      return choice(false);
    } else if (in.accept("case")) {
      return choice(true);
    } else if (in.atOneOf("exit", "continue")) {
      return jump();
    } else if (in.accept("return")) {
      return in.accept("next") ? returnNext() : in.accept("query") ? returnQuery() : returnValue();
    } else if (in.atOneOf("raise", "assert", "get")) {
      return new ReportParser(parsing).statement();
    } else if (in.atOneOf("open", "fetch", "move", "close")) {
      return new CursorParser(parsing).statement();
    }
    return in.accept("null") ? call -> null : new SqlStatementParser(parsing).statement();
  }

  private Step assignment() {
    int start = in.peek().start();
    int nameParts = (parsing.variableTokens() + 1) / 2;
    Target written = parsing.target();
    boolean isWhole = in.acceptAssignment();
    String rest = in.textUntil(";");

    Site value = isWhole
        ? parsing.expressionOf(rest)
        : new Site(program.sql.prepareAssignment(in.textFrom(start), nameParts), parsing.names);
    return Step.of(call -> {
      Site.Value result = value.evaluate(call);
      if (isWhole) {
        written.assign(result.value(), result.type(), call);
      } else {
        Target.assignChanged(written.variable(), result, call);
      }
    });
  }

  private record Branch(Site condition, Step body) {}

  /** IF or CASE. The value of a CASE is kept in a variable, which its conditions compare. */
  private Step choice(boolean isCase) {
    Namespace outer = parsing.names;
    Site subject = isCase && !in.at("when") ? parsing.expression("when") : null;
    Variable kept = subject == null ? null : program.declare("$case", Types.RECORD);
    List<Branch> branches = new ArrayList<>();
    while (isCase
        ? in.accept("when")
        : branches.isEmpty() || in.accept("elsif") || in.accept("elseif")) {
      String text = in.textUntil("then");
      parsing.names = kept == null ? outer : outer.with(kept.name(), kept);
      Site condition =
          parsing.expressionOf(kept == null ? text : "\"$case\".f1 IN (" + text + "\n)");
      parsing.names = outer;
      in.expect("then");
      branches.add(
          new Branch(condition, statementsUntil("when", "elsif", "elseif", "else", "end")));
    }
    Step otherwise = in.accept("else")
        ? statementsUntil("end")
        : Step.of(call -> {
          if (isCase) {
            throw new BelfryException("20000", "no WHEN of the CASE holds, and it has no ELSE");
          }
        });
    in.expect("end", isCase ? "case" : "if");
    return call -> {
      if (subject != null && kept != null) {
        Site.Value value = subject.evaluate(call);
        call.put(
            kept,
            RowType.anonymous(List.of(new RowType.Field("f1", value.type())))
                .valueOf(new Object[] {value.value()}));
      }
      for (Branch branch : branches) {
        if (branch.condition.isTrue(call)) {
          return branch.body.run(call);
        }
      }
      return otherwise.run(call);
    };
  }

  private Step jump() {
    boolean continues = in.take().is("continue");
    Namespace target = parsing.names.target(in.atOneOf(";", "when") ? null : in.name());
    if (target == null || (continues && !target.isLoop())) {
      throw SqlError.SYNTAX.because(
          continues
              ? "CONTINUE needs a loop around it"
              : "EXIT needs a loop, or a block with its label, around it");
    }
    Jump jump = new Jump(target, continues);
    Site condition = in.accept("when") ? parsing.expression(";") : null;
    return call -> condition == null || condition.isTrue(call) ? jump : null;
  }

  private Step returnValue() {
    if (!program.returnsSet() && program.outputs.isEmpty() && program.result() != VOID) {
      Site value = parsing.expression(";");
      return call -> {
        Site.Value result = value.evaluate(call);
        call.returned = call.asResult(result.value(), result.type());
        return Jump.RETURN;
      };
    } else if (!in.at(";")) {
      boolean isProcedure = program.routine != null && program.routine.isProcedure();
      throw (isProcedure ? SqlError.SYNTAX : SqlError.TYPE_MISMATCH)
          .because("RETURN takes no value in a routine that returns nothing, a set or its outputs");
    }
    return call -> Jump.RETURN;
  }

  private Step returnNext() {
    checkReturnsSet();
    if (program.outputs.isEmpty()) {
      Site value = parsing.expression(";");
      return Step.of(call -> {
        Site.Value result = value.evaluate(call);
        call.rows.accept(call.asResult(result.value(), result.type()));
      });
    } else if (!in.at(";")) {
      throw SqlError.TYPE_MISMATCH.because(
          "RETURN NEXT takes no value in a function that has outputs");
    }
    return Step.of(call -> call.rows.accept(call.outputValue()));
  }

  private Step returnQuery() {
    checkReturnsSet();
    Query query = parsing.query(";");
    SqlType result = program.result();
    RowType shape = result instanceof RowType row
        ? row
        : RowType.anonymous(List.of(new RowType.Field("value", result)));
    return Step.of(call -> {
      try (SqlRows rows = query.select(call)) {
        Activation.checkShape(rows.type(), shape);
        while (rows.next()) {
          call.rows.accept(
              result == Types.RECORD
                  ? rows.row()
                  : result == shape ? shape.valueOf(rows.row().values().toArray()) : rows.get(0));
        }
        call.rowCount = rows.count();
        call.setFound(rows.count() > 0);
      }
    });
  }

  private void checkReturnsSet() {
    if (!program.returnsSet()) {
      throw SqlError.TYPE_MISMATCH.because(
          "only a function that returns a set has RETURN NEXT and RETURN QUERY");
    }
  }
}
