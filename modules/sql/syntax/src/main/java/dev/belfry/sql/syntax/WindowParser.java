package dev.belfry.sql.syntax;

import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.base.Ascii;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.WindowFrame.Bound;
import dev.belfry.sql.syntax.WindowFrame.Exclusion;
import dev.belfry.sql.syntax.WindowFrame.Place;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Parses windows and their frames. */
final class WindowParser {
  private static final Set<String> UNITS = TokenStream.words("rows range groups");

  private final Grammar grammar;
  private final TokenStream in;

  WindowParser(Grammar grammar) {
    this.grammar = grammar;
    this.in = grammar.in;
  }

  /** Those of a WINDOW clause, in their order; none if that does not come next. */
  Map<String, WindowClause> definitions() {
    if (!in.accept("window")) {
      return Map.of();
    }
    Map<String, WindowClause> windows = new LinkedHashMap<>();
    do {
      String name = in.name();
      in.expect("as");
      if (windows.put(name, grammar.enclosed(this::window)) != null) {
        throw in.failure(SqlError.WINDOWING, "window " + quote(name) + " is defined twice");
      }
    } while (in.accept(","));
    return windows;
  }

  WindowClause afterOver() {
    return in.at("(")
        ? grammar.enclosed(this::window)
        : new WindowClause(in.name(), true, List.of(), List.of(), null);
  }

  private WindowClause window() {
    return new WindowClause(
        in.atName() && !in.at("partition") && !in.atOneOf(UNITS) ? in.name() : null,
        false,
        in.accept("partition", "by") ? in.commaList(grammar.expressions::expression) : List.of(),
        grammar.queries.orderBy(),
        in.atOneOf(UNITS) ? frame() : null);
  }

  private WindowFrame<Expression> frame() {
    WindowFrame.Unit unit = WindowFrame.Unit.valueOf(Ascii.toUpperCase(in.take().value()));
    boolean hasEnd = in.accept("between");
    Bound<Expression> start = bound();
    Bound<Expression> end = new Bound<>(Place.CURRENT_ROW, null);
    if (hasEnd) {
      in.expect("and");
      end = bound();
    }
    if (start.place() == Place.UNBOUNDED_FOLLOWING
        || end.place() == Place.UNBOUNDED_PRECEDING
        || end.place().compareTo(start.place()) < 0) {
      throw in.failure(SqlError.WINDOWING, "the frame would end before it starts");
    }
    return new WindowFrame<>(unit, start, end, exclusion());
  }

  private Bound<Expression> bound() {
    if (in.accept("unbounded", "preceding")) {
      return new Bound<>(Place.UNBOUNDED_PRECEDING, null);
    } else if (in.accept("unbounded", "following")) {
      return new Bound<>(Place.UNBOUNDED_FOLLOWING, null);
    } else if (in.accept("current", "row")) {
      return new Bound<>(Place.CURRENT_ROW, null);
    }
    Expression offset = grammar.expressions.expression();
    if (in.accept("preceding")) {
      return new Bound<>(Place.PRECEDING, offset);
    }
    in.expect("following");
    return new Bound<>(Place.FOLLOWING, offset);
  }

  private Exclusion exclusion() {
    if (!in.accept("exclude") || in.accept("no", "others")) {
      return Exclusion.NO_OTHERS;
    } else if (in.accept("current", "row")) {
      return Exclusion.CURRENT_ROW;
    } else if (in.accept("group")) {
      return Exclusion.GROUP;
    }
    in.expect("ties");
    return Exclusion.TIES;
  }
}
