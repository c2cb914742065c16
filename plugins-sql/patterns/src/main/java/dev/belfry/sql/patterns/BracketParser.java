package dev.belfry.sql.patterns;

import static dev.belfry.sql.spi.error.SqlError.quote;

import org.jspecify.annotations.Nullable;

/** Reads a bracket expression, such as {@code [^a-z[:digit:]]}, from after its opening bracket. */
record BracketParser(PatternText in, Options options) {
  CharSet read() {
    boolean negated = in.accept("^");
    CharSet set = new CharSet();
    do {
      readItem(set);
    } while (!in.accept("]"));
    if (options.anyCase()) {
      set.inBothCases();
    }
    if (negated && options.dotStopsAtNewline()) {
      set.add('\n', '\n');
    }
    return negated ? set.invert() : set;
  }

  private void readItem(CharSet set) {
    CharSet named = readClass();
    if (named != null) {
      set.add(named);
    } else {
      int first = readCharacter();
      int last = atRange() && in.accept("-") ? readCharacter() : first;
      if (last < first) {
        throw RegexParser.invalid("a range ends before it starts");
      }
      set.add(first, last);
    }
    if (atRange()) {
      throw RegexParser.invalid("a range does not start with one character");
    }
  }

  private boolean atRange() {
    return in.isAt("-") && !in.isAt("-]");
  }

  private @Nullable CharSet readClass() {
    if (in.accept("[:")) {
      return CharSet.named(in.upTo(":]"));
    }
    return "dswDSW".indexOf(in.peek(1)) >= 0 && acceptEscape() ? in.classEscape() : null;
  }

  private int readCharacter() {
    if (in.isAt("[:")) {
      throw RegexParser.invalid("a range ends with a class");
    }
    if (!in.isAt("[.") && !in.isAt("[=")) {
      return acceptEscape() ? in.characterEscape() : in.next();
    }
    in.next();
    String element = in.upTo((char) in.next() + "]");
    if (element.codePointCount(0, element.length()) != 1) {
      throw RegexParser.invalid("a collating element is one character, not " + quote(element));
    }
    return element.codePointAt(0);
  }

  private boolean acceptEscape() {
    return options.syntax() == Options.Syntax.ADVANCED && in.accept("\\");
  }
}
