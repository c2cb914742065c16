package dev.belfry.sql.plpgsql;

import static dev.belfry.sql.spi.type.Types.INT4;

import dev.belfry.sql.spi.NestedSql;
import dev.belfry.sql.spi.SqlRows;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowValue;
import dev.belfry.sql.spi.type.SqlArray;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Parses one loop. Each kind only says how its rounds begin. */
final class LoopParser {
  /** One run of a loop. */
  interface Rounds extends AutoCloseable {
    /** Sets the variables for the next round; false if there is none. */
    boolean next();

    @Override
    default void close() {}
  }

  private final Parsing parsing;
  private final Tokens in;
  private final String label;
  private final Namespace outer;
  private final Namespace start;

  /** The names inside the body. */
  private Namespace inner;

  LoopParser(Parsing parsing, String label) {
    this.parsing = parsing;
    this.in = parsing.in;
    this.label = label;
    this.outer = parsing.names;
    this.start = outer.entering(label, true);
    this.inner = start;
  }

  Step loop() {
    boolean setsFound = in.atOneOf("for", "foreach");
    Function<Activation, Rounds> kind = head();
    in.expect("loop");
    parsing.names = inner;
    Step body = new StatementParser(parsing).statementsUntil("end");
    parsing.names = outer;
    in.expect("end", "loop");
    parsing.endLabel(label);
    Namespace own = start;
    return call -> {
      int line = call.line;
      String activity = call.activity;
      Jump jump = null;
      boolean hasRun = false;
      try (Rounds rounds = kind.apply(call)) {
        while ((jump == null || (jump.endsAt(own) && jump.continues())) && rounds.next()) {
          call.context.checkStatement();
          hasRun = true;
          jump = body.run(call);
          call.line = line;
          call.activity = activity;
        }
      }
      if (setsFound) {
        call.setFound(hasRun);
      }
      return jump != null && jump.endsAt(own) ? null : jump;
    };
  }

  private Function<Activation, Rounds> head() {
    if (in.accept("while")) {
      Site condition = parsing.expression("loop");
      return call -> () -> condition.isTrue(call);
    } else if (in.accept("foreach")) {
      return elements();
    } else if (!in.accept("for")) {
      return call -> () -> true;
    } else if (isRange()) {
      return integers();
    }
    String cursorName = in.peek(1).is("in") ? in.nameAt(2) : null;
    Variable cursor = cursorName == null ? null : outer.find(null, cursorName);
    return cursor != null && cursor.type() == PlpgsqlExtension.REFCURSOR
        ? cursorRows()
        : queryRows();
  }

  private boolean isRange() {
    for (int i = 0; !in.peek(i).is("loop") && in.peek(i).kind() != NestedSql.Token.Kind.END; i++) {
      if (in.peek(i).is("..")) {
        return true;
      }
    }
    return false;
  }

  private Variable counter(SqlType type) {
    Variable variable = parsing.program.declare(in.name(), type);
    inner = start.with(variable.name(), variable);
    in.expect("in");
    return variable;
  }

  private Function<Activation, Rounds> integers() {
    Variable counter = counter(INT4);
    int direction = in.accept("reverse") ? -1 : 1;
    Site first = parsing.expression("..");
    in.expect("..");
    Site last = parsing.expression("by", "loop");
    Site by = in.accept("by") ? parsing.expression("loop") : null;
    return call -> {
      long[] next = {(Integer) first.require(INT4, "the first value of FOR", call)};
      long end = (Integer) last.require(INT4, "the last value of FOR", call);
      long step = by == null ? 1 : (Integer) by.require(INT4, "the step of FOR", call);
      if (step <= 0) {
        throw SqlError.BAD_PARAMETER.because("the step of FOR must be above zero");
      }
      return () -> {
        boolean goesOn = direction * (end - next[0]) >= 0;
        call.put(counter, (int) next[0]);
        next[0] += direction * step;
        return goesOn;
      };
    };
  }

  /** After a query without rows, the targets are NULL. */
  private Function<Activation, Rounds> queryRows() {
    List<Target> targets = parsing.targets();
    in.expect("in");
    Query query = parsing.query("loop");
    return call -> {
      SqlRows rows = query.select(call);
      return new Rounds() {
        private boolean isFirst = true;

        @Override
        public boolean next() {
          if (isFirst) {
            isFirst = false;
            return Target.assignNext(targets, rows, call);
          } else if (!rows.next()) {
            return false;
          }
          Target.assignAll(targets, rows.row(), call);
          return true;
        }

        @Override
        public void close() {
          rows.close();
        }
      };
    };
  }

  private Function<Activation, Rounds> cursorRows() {
    return new CursorParser(parsing).rounds(new Target(counter(Types.RECORD), null));
  }

  private Function<Activation, Rounds> elements() {
    List<Target> targets = parsing.targets();
    int slice = in.accept("slice") ? slice() : 0;
    in.expect("in", "array");
    Site array = parsing.expression("loop");
    return call -> {
      Site.Value given = array.evaluate(call);
      if (given.value() == null) {
        throw SqlError.NULL_NOT_ALLOWED.because("the array of FOREACH cannot be NULL");
      }
      SqlType element = given
          .type()
          .element()
          .orElseThrow(() ->
              SqlError.TYPE_MISMATCH.because("FOREACH needs an array, not a " + given.type()));
      Iterator<?> items = partsOf(SqlArray.of((List<?>) given.value()), slice).iterator();
      Target first = targets.get(0);
      if (first.field() == null && first.variable().type().element().isPresent() != (slice > 0)) {
        throw SqlError.TYPE_MISMATCH.because(
            "the variable of FOREACH is an array just if it takes a SLICE");
      }
      return () -> {
        if (!items.hasNext()) {
          return false;
        }
        Object item = items.next();
        if (targets.size() > 1 && item instanceof RowValue row) {
          Target.assignAll(targets, row, call);
        } else if (targets.size() > 1 && item != null) {
          throw SqlError.TYPE_MISMATCH.because("only a row can go to several variables");
        } else {
          targets.forEach(target -> target.assign(item, slice > 0 ? given.type() : element, call));
        }
        return true;
      };
    };
  }

  private int slice() {
    if (!in.peek().value().matches("\\d{1,9}")) {
      throw in.unexpected();
    }
    return Integer.parseInt(in.take().value());
  }

  /** Its elements, or its parts of so many dimensions. */
  private static List<?> partsOf(SqlArray array, int dimensions) {
    if (dimensions > array.dimensions()) {
      throw SqlError.BAD_SUBSCRIPT.because(
          "the array has fewer dimensions than the SLICE of " + dimensions);
    }
    if (dimensions == 0) {
      return array;
    }
    int outer = array.dimensions() - dimensions;
    int[] lengths = Arrays.copyOfRange(array.lengths(), outer, array.dimensions());
    int[] bounds = Arrays.copyOfRange(array.lowerBounds(), outer, array.dimensions());
    int size = SqlArray.countOf(lengths, bounds);
    return IntStream.range(0, array.size() / size)
        .mapToObj(i -> SqlArray.of(array.subList(i * size, (i + 1) * size), lengths, bounds))
        .toList();
  }
}
