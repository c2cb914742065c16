package dev.belfry.sql.plpgsql;

import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.SqlRows;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Parses the statements that SQL itself runs. */
final class SqlStatementParser {
  private static final Set<String> SETTING_FOUND =
      Set.of("SELECT", "INSERT", "UPDATE", "DELETE", "MERGE");

  private final Parsing parsing;
  private final Tokens in;

  /** Those of INTO. */
  private List<Target> targets = List.of();

  private boolean isStrict;

  SqlStatementParser(Parsing parsing) {
    this.parsing = parsing;
    this.in = parsing.in;
  }

  Step statement() {
    if (in.accept("perform")) {
      Site query = parsing.expression(";");
      return Step.of(call -> {
        try (SqlRows rows = query.run(call)) {
          call.setFound(drain(rows, call) > 0);
        }
      });
    } else if (in.accept("execute")) {
      return execute();
    } else if (in.atOneOf("commit", "rollback")) {
      boolean commit = in.take().is("commit");
      boolean chain = !in.accept("and", "no", "chain") && in.accept("and", "chain");
      return Step.of(call -> call.sql.endTransaction(commit, chain));
    } else if (in.at("call")) {
      return procedureCall(parsing.statementOf(in.textUntil(";")));
    }
    return written();
  }

  /** INTO may stand anywhere in it, and is taken out. */
  private Step written() {
    StringBuilder text = new StringBuilder(in.textUntil("into", ";"));
    while (in.at("into")) {
      if (in.peek(-1).is("insert") || in.peek(-1).is("merge")) {
        text.append(in.take().value());
      } else {
        into();
      }
      text.append(' ').append(in.textUntil("into", ";"));
    }
    Site site = parsing.statementOf(text.toString());
    List<Target> into = targets;
    boolean strict = isStrict;
    return Step.of(call -> {
      try (SqlRows rows = site.run(call)) {
        if (into.isEmpty() && rows.returnsRows()) {
          throw SqlError.SYNTAX.because(
              "the statement's rows go nowhere; use INTO, or PERFORM for a query");
        }
        long count = into.isEmpty()
            ? drain(rows, call)
            : assign(into, strict, !rows.command().equals("SELECT"), rows, call);
        if (SETTING_FOUND.contains(rows.command())) {
          call.setFound(count > 0);
        }
      }
    });
  }

  private Step execute() {
    Site text = parsing.expression("into", "using", ";");
    List<Site> using = parsing.using(",", "into", ";");
    if (in.at("into")) {
      into();
    }
    Query query = new Query.Dynamic(text, using.isEmpty() ? parsing.using(",", ";") : using);
    List<Target> into = targets;
    boolean strict = isStrict;
    return Step.of(call -> {
      try (SqlRows rows = query.run(call)) {
        if (!into.isEmpty()) {
          assign(into, strict, false, rows, call);
        }
        drain(rows, call);
      }
    });
  }

  private void into() {
    if (!targets.isEmpty()) {
      throw SqlError.SYNTAX.because("a statement has only one INTO");
    }
    in.expect("into");
    isStrict = in.accept("strict");
    targets = parsing.targets();
  }

  private static Step procedureCall(Site site) {
    return Step.of(call -> {
      try (SqlRows rows = site.run(call)) {
        List<Target> outputs = new ArrayList<>();
        for (int number : rows.outputVariables()) {
          if (number < 0) {
            throw SqlError.SYNTAX.because(
                "each output of a procedure needs a variable as its argument");
          }
          outputs.add(new Target(Parsing.writable(call.program.variables.get(number)), null));
        }
        for (int i = rows.next() ? 0 : outputs.size(); i < outputs.size(); i++) {
          outputs.get(i).assign(rows.get(i), rows.type().fields().get(i).type(), call);
        }
      }
    });
  }

  private static long drain(SqlRows rows, Activation call) {
    while (rows.next()) {} // for their effects
    call.rowCount = rows.count();
    return call.rowCount;
  }

  private static long assign(
      List<Target> targets, boolean strict, boolean writes, SqlRows rows, Activation call) {
    if (!rows.returnsRows()) {
      throw SqlError.SYNTAX.because("INTO needs a statement that gives rows");
    }
    RowValue row = rows.next() ? rows.row() : null;
    if (row == null && strict) {
      throw new BelfryException("P0002", "query returned no rows");
    } else if (row != null && (strict || writes) && rows.next()) {
      throw new BelfryException("P0003", "query returned more than one row");
    }
    Target.assignAll(
        targets,
        row == null ? rows.type().valueOf(new Object[rows.type().fields().size()]) : row,
        call);
    call.rowCount = row == null ? 0 : 1;
    return call.rowCount;
  }
}
