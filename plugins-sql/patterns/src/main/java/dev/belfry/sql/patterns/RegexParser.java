package dev.belfry.sql.patterns;

import dev.belfry.api.BelfryException;
import dev.belfry.sql.patterns.Node.Anchor;
import dev.belfry.sql.patterns.Node.Preference;
import dev.belfry.sql.spi.error.SqlError;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a regular expression in PostgreSQL's advanced syntax, or in POSIX's extended one. */
final class RegexParser {
  private static final int MAX_CHARS = 32_768;
  private static final int MAX_DEPTH = 100;
  private static final int MAX_BOUND = 255;

  private final PatternText in;
  private final BitSet closedGroups = new BitSet();
  private Options options;
  private int groups;
  private int depth;
  private boolean inLookAround;

  RegexParser(String pattern, Options options) {
    if (pattern.length() > MAX_CHARS) {
      throw invalid("it has more than " + MAX_CHARS + " characters");
    }
    this.in = new PatternText(pattern);
    this.options = options;
  }

  static BelfryException invalid(String problem) {
    return SqlError.BAD_REGEX.because("the regular expression is not valid: " + problem);
  }

  Node parse() {
    readPrefixes();
    if (options.syntax() == Options.Syntax.LITERAL) {
      List<Node> characters = new ArrayList<>();
      while (!in.atEnd()) {
        characters.add(literal(in.next()));
      }
      return new Node.Sequence(characters);
    }
    Node whole = choice();
    if (!in.atEnd()) {
      throw invalid("a parenthesis closes nothing");
    }
    return whole;
  }

  int groups() {
    return groups;
  }

  Options options() {
    return options;
  }

  private void readPrefixes() {
    if (options.syntax() != Options.Syntax.LITERAL && in.accept("***=")) {
      setOption('q');
    }
    if (isAdvanced()) {
      in.accept("***:");
    }
    if (isAdvanced() && Character.isLetter(in.peek(2)) && in.accept("(?")) {
      in.upTo(")").chars().forEach(letter -> setOption((char) letter));
    }
  }

  private void setOption(char letter) {
    options = options.with(letter).orElseThrow(() -> invalid("there is no option " + letter));
  }

  private Node choice() {
    List<Node> branches = new ArrayList<>();
    do {
      List<Node> items = new ArrayList<>();
      for (skipIdle(); !in.atEnd() && !in.isAt("|") && !atClosing(); skipIdle()) {
        Node constraint = constraint();
        items.add(constraint != null ? constraint : quantified(atom()));
      }
      branches.add(items.size() == 1 ? items.get(0) : new Node.Sequence(items));
    } while (in.accept("|"));
    return branches.size() == 1 ? branches.get(0) : new Node.Choice(branches);
  }
  /** What matches a place and no text, and so takes no quantifier; null if none comes next. */
  private @Nullable Node constraint() {
    if (in.accept("^")) {
      return options.anchorsAtNewline() ? Anchor.LINE_START : Anchor.TEXT_START;
    } else if (in.accept("$")) {
      return options.anchorsAtNewline() ? Anchor.LINE_END : Anchor.TEXT_END;
    } else if (in.accept("[[:<:]]")) {
      return Anchor.WORD_START;
    } else if (in.accept("[[:>:]]")) {
      return Anchor.WORD_END;
    } else if (!isAdvanced()) {
      return null;
    }
    int escape = in.isAt("\\") ? "AZmMyY".indexOf(in.peek(1)) : -1;
    if (escape >= 0) {
      in.at += 2;
      return List.of(
              Anchor.TEXT_START,
              Anchor.TEXT_END,
              Anchor.WORD_START,
              Anchor.WORD_END,
              Anchor.WORD_EDGE,
              Anchor.NOT_WORD_EDGE)
          .get(escape);
    }
    for (String opening : List.of("(?=", "(?!", "(?<=", "(?<!")) {
      if (in.accept(opening)) {
        boolean outer = inLookAround;
        inLookAround = true;
        Node body = parenthesized();
        inLookAround = outer;
        return new Node.LookAround(body, !opening.contains("<"), opening.endsWith("!"));
      }
    }
    return null;
  }

  private Node atom() {
    if (atQuantifier()) {
      throw invalid("a quantifier has nothing to repeat");
    }
    if (in.accept("(")) {
      if ((isAdvanced() && in.accept("?:")) || inLookAround) {
        return parenthesized();
      }
      int number = ++groups;
      Node body = parenthesized();
      closedGroups.set(number);
      return new Node.Group(body, number);
    }
    if (in.accept("[")) {
      return new Node.OneOf(new BracketParser(in, options).read());
    }
    if (in.accept(".")) {
      return new Node.OneOf(
          options.dotStopsAtNewline() ? new CharSet().add('\n', '\n').invert() : CharSet.all());
    }
    return in.accept("\\") && isAdvanced() ? escape() : literal(in.next());
  }
  /** Several digits are a back reference if there are so many groups, and otherwise in octal. */
  private Node escape() {
    CharSet named = in.classEscape();
    if (named != null) {
      return new Node.OneOf(named);
    }
    int start = in.at;
    if (in.isDigit(0) && !in.isAt("0")) {
      int number = in.number(10, 1, MAX_BOUND);
      if (in.at == start + 1 || number <= groups) {
        if (inLookAround || !closedGroups.get(number)) {
          throw invalid("\\" + number + " refers to no group that it can see");
        }
        return new Node.BackReference(number);
      }
      in.at = start;
    }
    return literal(in.characterEscape());
  }

  private Node parenthesized() {
    if (++depth > MAX_DEPTH) {
      throw invalid("its parentheses nest more than " + MAX_DEPTH + " deep");
    }
    Node body = choice();
    if (!in.accept(")")) {
      throw invalid("a parenthesis is not closed");
    }
    depth--;
    return body;
  }

  private Node quantified(Node atom) {
    skipIdle();
    if (!atQuantifier()) {
      return atom;
    }
    int symbol = in.next();
    int min = symbol == '+' ? 1 : 0;
    int max = symbol == '?' ? 1 : Node.Repeat.UNBOUNDED;
    boolean exact = false;
    if (symbol == '{') {
      min = bound();
      exact = !in.accept(",");
      max = exact ? min : in.isDigit(0) ? bound() : max;
      if (!in.accept("}") || min > max) {
        throw invalid("the bounds of a quantifier are malformed");
      }
    }
    boolean lazy = isAdvanced() && in.accept("?");
    return max == 0
        ? new Node.Sequence(List.of())
        : new Node.Repeat(
            atom,
            min,
            max,
            exact ? Preference.NONE : lazy ? Preference.SHORTEST : Preference.LONGEST);
  }

  private int bound() {
    int bound = in.number(10, 1, MAX_BOUND);
    if (bound > MAX_BOUND) {
      throw invalid("a quantifier's bound is at most " + MAX_BOUND);
    }
    return bound;
  }

  /** In the extended syntax, a parenthesis that closes nothing stands for itself. */
  private boolean atClosing() {
    return in.isAt(")") && (depth > 0 || isAdvanced());
  }

  private boolean atQuantifier() {
    return "*+?".indexOf(in.peek(0)) >= 0 || (in.isAt("{") && in.isDigit(1));
  }

  private Node literal(int point) {
    CharSet one = new CharSet().add(point, point);
    return new Node.OneOf(options.anyCase() ? one.inBothCases() : one);
  }
  /** Skips comments, and in the expanded syntax spaces too. */
  private void skipIdle() {
    while (true) {
      if (isAdvanced() && in.accept("(?#")) {
        in.upTo(")");
      } else if (options.expanded() && in.isAt("#")) {
        while (!in.atEnd() && !in.accept("\n")) {
          in.next();
        }
      } else if (options.expanded() && " \t\n\r\f\13".indexOf(in.peek(0)) >= 0) {
        in.next();
      } else {
        return;
      }
    }
  }

  private boolean isAdvanced() {
    return options.syntax() == Options.Syntax.ADVANCED;
  }
}
