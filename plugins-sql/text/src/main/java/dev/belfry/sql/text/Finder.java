package dev.belfry.sql.text;

import dev.belfry.sql.spi.CallContext;

/**
 * Finds a text in linear time. Java's search can take the product of both lengths, so a long one is
 * left to Knuth, Morris and Pratt.
 */
final class Finder {
  private static final int SHORT = 32;

  private final String sought;

  /** For each prefix, the length of the longest shorter one that it ends with. */
  private final int[] borders;

  Finder(String sought, CallContext context) {
    this.sought = sought;
    int length = sought.length() <= SHORT ? 0 : sought.length();
    context.reserve((long) Integer.BYTES * length);
    borders = new int[length];
    for (int i = 1; i < length; i++) {
      borders[i] = extend(borders[i - 1], sought.charAt(i));
    }
  }
  /** Where it first is from a place on; -1 if nowhere. */
  int in(String text, int from) {
    if (borders.length == 0) {
      return text.indexOf(sought, from);
    }
    int matched = 0;
    for (int at = from; at < text.length(); at++) {
      matched = extend(matched, text.charAt(at));
      if (matched == sought.length()) {
        return at + 1 - matched;
      }
    }
    return -1;
  }

  private int extend(int matched, char next) {
    int length = matched;
    while (length > 0 && sought.charAt(length) != next) {
      length = borders[length - 1];
    }
    return sought.charAt(length) == next ? length + 1 : 0;
  }
}
