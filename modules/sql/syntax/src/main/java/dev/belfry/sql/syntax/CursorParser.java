package dev.belfry.sql.syntax;

import com.google.common.primitives.Ints;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.Movement.Kind;
import java.util.HashSet;
import java.util.Set;

/** Parses DECLARE, FETCH and MOVE, each after its first word. */
record CursorParser(Grammar grammar, TokenStream in) {
  private static final Set<String> OPTIONS =
      TokenStream.words("binary scroll insensitive asensitive");

  CursorParser(Grammar grammar) {
    this(grammar, grammar.in);
  }

  Statement declare() {
    String name = in.name();
    Set<String> options = new HashSet<>();
    while (in.atOneOf(OPTIONS) || in.at("no")) {
      options.add(in.accept("no", "scroll") ? "no scroll" : option());
    }
    in.expect("cursor");
    boolean hold = !in.accept("without", "hold") && in.accept("with", "hold");
    in.expect("for");
    Query query = grammar.queries.query();
    if (options.containsAll(Set.of("scroll", "no scroll"))
        || options.containsAll(Set.of("insensitive", "asensitive"))) {
      throw SqlError.BAD_CURSOR_DEFINITION.because("the cursor's options contradict each other");
    }
    if (query.with().definitions().stream()
        .anyMatch(cte -> cte.body() instanceof Statement.Write)) {
      throw SqlError.NOT_SUPPORTED.because("a cursor's query cannot write");
    }
    boolean locks = !query.tail().locks().isEmpty();
    if (locks && (hold || options.contains("scroll"))) {
      throw SqlError.NOT_SUPPORTED.because("a cursor that locks rows cannot be held or scroll");
    }
    if (locks && options.contains("insensitive")) {
      throw SqlError.BAD_CURSOR_DEFINITION.because("a cursor that locks rows is not insensitive");
    }
    Scrolling unasked =
        locks || options.contains("no scroll") ? Scrolling.NEVER : Scrolling.WHILE_CHEAP;
    return new Statement.Declare(
        name,
        options.contains("binary"),
        options.contains("scroll") ? Scrolling.ALWAYS : unasked,
        hold,
        hold ? new Statement.Select(query) : new Statement.CursorQuery(query));
  }

  Statement fetch(String command) {
    // A cursor may have the name of a direction.
    boolean onlyName = in.peek(1).is(";") || in.peek(1).kind() == Token.Kind.END;
    Movement movement = onlyName ? new Movement(Kind.SERIES, 1) : movement();
    if (!in.accept("from")) {
      in.accept("in");
    }
    return new Statement.Fetch(in.name(), movement, command);
  }

  private String option() {
    if (!in.atOneOf(OPTIONS)) {
      throw in.unexpected();
    }
    return in.take().value();
  }

  private Movement movement() {
    if (in.accept("next")) {
      return new Movement(Kind.SERIES, 1);
    } else if (in.accept("prior")) {
      return new Movement(Kind.SERIES, -1);
    } else if (in.accept("first")) {
      return new Movement(Kind.ABSOLUTE, 1);
    } else if (in.accept("last")) {
      return new Movement(Kind.ABSOLUTE, -1);
    } else if (in.accept("absolute")) {
      return new Movement(Kind.ABSOLUTE, count());
    } else if (in.accept("relative")) {
      return new Movement(Kind.RELATIVE, count());
    }
    int sign = !in.accept("forward") && in.accept("backward") ? -1 : 1;
    boolean counted = in.at(Token.Kind.NUMBER) || in.at("-") || in.at("+");
    long rows = counted ? count() : in.accept("all") ? Long.MAX_VALUE : 1;
    return new Movement(Kind.SERIES, sign * rows);
  }

  private long count() {
    int sign = !in.accept("+") && in.accept("-") ? -1 : 1;
    Integer count = in.at(Token.Kind.NUMBER) ? Ints.tryParse(in.peek().value()) : null;
    if (count == null) {
      throw in.unexpected();
    }
    in.take();
    return (long) sign * count;
  }
}
