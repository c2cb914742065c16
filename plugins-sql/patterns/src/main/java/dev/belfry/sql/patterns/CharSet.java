package dev.belfry.sql.patterns;

import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import java.util.BitSet;

/**
 * A set of code points, which never changes once it is parsed. Under collation C, only ASCII has
 * classes and cases.
 */
final class CharSet {
  /** Each class as the first and last characters of its ranges. */
  private static final ImmutableMap<String, String> CLASSES = ImmutableMap.<String, String>builder()
      .put("alnum", "09AZaz")
      .put("alpha", "AZaz")
      .put("ascii", "\0\177")
      .put("blank", "  \t\t")
      .put("cntrl", "\0\37\177\237")
      .put("digit", "09")
      .put("graph", "!~")
      .put("lower", "az")
      .put("print", " ~")
      .put("punct", "!/:@[`{~")
      .put("space", "\t\r  ")
      .put("upper", "AZ")
      .put("word", "09AZaz__")
      .put("xdigit", "09AFaf")
      .buildOrThrow();

  private static final int ASCII_END = 128;

  private final BitSet ascii = new BitSet(ASCII_END);
  private final RangeSet<Integer> others = TreeRangeSet.create();

  static CharSet all() {
    return new CharSet().invert();
  }

  static CharSet named(String name) {
    String bounds = CLASSES.get(name);
    if (bounds == null) {
      throw RegexParser.invalid("there is no character class " + quote(name));
    }
    CharSet set = new CharSet();
    for (int i = 0; i < bounds.length(); i += 2) {
      set.add(bounds.charAt(i), bounds.charAt(i + 1));
    }
    return set;
  }

  boolean contains(int point) {
    return point < ASCII_END ? ascii.get(point) : others.contains(point);
  }

  CharSet add(int first, int last) {
    if (first < ASCII_END) {
      ascii.set(first, Math.min(last + 1, ASCII_END));
    }
    if (last >= ASCII_END) {
      others.add(Range.closedOpen(Math.max(first, ASCII_END), last + 1));
    }
    return this;
  }

  CharSet add(CharSet more) {
    ascii.or(more.ascii);
    others.addAll(more.others);
    return this;
  }

  CharSet invert() {
    ascii.flip(0, ASCII_END);
    RangeSet<Integer> rest = TreeRangeSet.create(others.complement());
    others.clear();
    others.addAll(rest);
    return this;
  }

  CharSet inBothCases() {
    for (char lower = 'a'; lower <= 'z'; lower++) {
      if (ascii.get(lower) || ascii.get(Ascii.toUpperCase(lower))) {
        ascii.set(lower);
        ascii.set(Ascii.toUpperCase(lower));
      }
    }
    return this;
  }
}
