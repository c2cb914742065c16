package dev.belfry.scan;

import dev.belfry.spi.codec.KeyPart;
import java.util.Arrays;

/**
 * The values that one column may have, as key forms: either a sorted list or one range. Immutable.
 */
final class KeySet {
  private static final byte[][] NO_POINTS = {};

  final KeyPart part;
  final boolean isList;

  /** A list's forms, ascending and distinct. */
  final byte[][] points;

  /** A range's cuts, of which it includes the low one. */
  final byte[] low;

  final byte[] high;

  /** Whether {@link #low} is a whole form, which those of later columns may follow. */
  final boolean lowIsWhole;

  private KeySet(KeyPart part, boolean isList, byte[][] points, byte[] low, byte[] high) {
    this.part = part;
    this.isList = isList;
    this.points = points;
    this.low = low;
    this.high = high;
    this.lowIsWhole = part.end(low, 0, low.length) == low.length;
  }

  static KeySet list(KeyPart part, byte[][] points) {
    return new KeySet(part, true, points, KeyBound.BOTTOM, KeyBound.TOP);
  }

  static KeySet range(KeyPart part, byte[] low, byte[] high) {
    return new KeySet(part, false, NO_POINTS, low, high);
  }

  /** Every value, NULL too: a column to be skipped (K6). */
  static KeySet all(KeyPart part) {
    return range(part, KeyBound.BOTTOM, KeyBound.TOP);
  }

  static KeySet none(KeyPart part) {
    return list(part, NO_POINTS);
  }

  boolean isEmpty() {
    return isList && points.length == 0;
  }

  boolean isSingle() {
    return points.length == 1;
  }

  boolean contains(byte[] form, int length) {
    return isList
        ? bisect(form, 0, length, 0, points.length) >= 0
        : KeyBound.compare(form, 0, length, low) >= 0
            && KeyBound.compare(form, 0, length, high) < 0;
  }

  /**
   * Searches the list like {@link Arrays#binarySearch}, but first at the point {@code hint} and its
   * neighbour, where a scan nearly always finds the answer.
   */
  int search(byte[] key, int from, int to, int hint) {
    int order = KeyBound.compare(key, from, to, points[hint]);
    if (order == 0) {
      return hint;
    }
    int neighbour = order > 0 ? hint + 1 : hint - 1;
    if (neighbour >= 0 && neighbour < points.length) {
      int next = KeyBound.compare(key, from, to, points[neighbour]);
      if (next == 0) {
        return neighbour;
      }
      if ((next > 0) == (order > 0)) {
        return order > 0
            ? bisect(key, from, to, neighbour + 1, points.length)
            : bisect(key, from, to, 0, neighbour);
      }
    }
    return -Math.max(hint, neighbour) - 1;
  }

  private int bisect(byte[] key, int from, int to, int first, int end) {
    int lowest = first;
    int highest = end - 1;
    while (lowest <= highest) {
      int middle = (lowest + highest) >>> 1;
      int order = KeyBound.compare(key, from, to, points[middle]);
      if (order == 0) {
        return middle;
      }
      if (order > 0) {
        lowest = middle + 1;
      } else {
        highest = middle - 1;
      }
    }
    return -lowest - 1;
  }
}
