package dev.belfry.scan;

/**
 * Finds the next place at which a key could match one {@link KeySet} per leading column (K6 to K9).
 * That place, the <em>target</em>, is a cut: going forward no match lies between the last key seen
 * and it, and going backward it is just above the next possible match (K13). It is worked out from
 * that key alone, so lists are never multiplied out (K15). For one thread at a time.
 */
final class Odometer {
  private final KeySet[] sets;
  private final boolean backward;
  private final KeyBound target = new KeyBound();
  private final KeyBound runLimit = new KeyBound();

  /** By column, the current point of its list. */
  private final int[] positions;

  /** By column, where it starts in the key at hand; then where the last one ends. */
  private final int[] starts;

  private boolean exhausted;

  /** No set may be empty. */
  Odometer(KeySet[] sets, boolean backward) {
    this.sets = sets;
    this.backward = backward;
    positions = new int[sets.length];
    starts = new int[sets.length + 1];
  }

  /** The first target of a scan in a direction. */
  static byte[] nearEnd(KeySet[] sets, boolean backward) {
    Odometer odometer = new Odometer(sets, backward);
    odometer.restart(0);
    return odometer.target.toArray();
  }

  KeyBound target() {
    return target;
  }

  /** Whether nothing further can match, which leaves the target meaningless. */
  boolean isExhausted() {
    return exhausted;
  }

  /**
   * Sets the target to the first place from a cut on. The cut may be a separator, which ends
   * anywhere and is only ever compared as bytes (K12).
   */
  void moveTo(byte[] cut) {
    exhausted = false;
    if (cut == (backward ? KeyBound.TOP : KeyBound.BOTTOM)) {
      target.set(cut, 0);
      restart(0);
    } else if (matches(cut, cut.length)) {
      if (backward && starts[sets.length] == cut.length) {
        turn(cut); // these columns' keys start at the cut, so none is below it
      } else {
        target.set(cut, cut.length);
      }
    }
  }

  /** Takes over another odometer's target as it is. */
  void restore(byte[] saved) {
    target.set(saved, saved.length);
  }

  /** Whether a key matches. If not, the target moves on from it (K8). */
  boolean matches(byte[] key, int length) {
    int at = 0;
    for (int column = 0; column < sets.length; column++) {
      KeySet set = sets[column];
      int end = set.part.end(key, at, length);
      boolean inSet = set.isList
          ? isInList(column, key, end < 0 ? length : end)
          : isInRange(column, key, end < 0 ? length : end, end >= 0);
      if (!inSet) {
        return false;
      }
      at = end;
      starts[column + 1] = end;
    }
    return true;
  }

  /** Moves the target past the last column's value in the key that has just matched (K7). */
  void turn(byte[] key) {
    carry(sets.length - 1, key);
  }

  /** The far end of the unbroken run of matches that holds the key that has just matched. */
  KeyBound runLimit(byte[] key) {
    int last = sets.length - 1;
    boolean wholeValue = last < 0 || sets[last].isList;
    runLimit.set(key, starts[wholeValue ? last + 1 : last]);
    if (backward) {
      runLimit.append(wholeValue ? KeyBound.BOTTOM : sets[last].low);
    } else {
      endAbove(runLimit, wholeValue ? KeyBound.TOP : sets[last].high);
    }
    return runLimit;
  }

  private boolean isInList(int column, byte[] key, int end) {
    int found = sets[column].search(key, starts[column], end, positions[column]);
    if (found >= 0) {
      positions[column] = found;
      return true;
    }
    int above = -found - 1;
    if (!moveToPoint(column, key, backward ? above - 1 : above)) {
      carry(column - 1, key);
    }
    return false;
  }

  private boolean isInRange(int column, byte[] key, int end, boolean whole) {
    KeySet set = sets[column];
    int fromLow = KeyBound.compare(key, starts[column], end, set.low);
    boolean below = fromLow < 0 || (backward && !whole && fromLow == 0);
    boolean above =
        set.high != KeyBound.TOP && KeyBound.compare(key, starts[column], end, set.high) >= 0;
    if (backward ? below : above) {
      carry(column - 1, key);
    } else if (below || above) {
      target.set(key, starts[column]);
      restart(column);
    } else if (!whole) {
      target.set(key, end);
    } else {
      return true;
    }
    return false;
  }

  /** Turns the last column, from {@code first} back, that has a value after the key's. */
  private void carry(int first, byte[] key) {
    for (int column = first; column >= 0; column--) {
      boolean turned = sets[column].isList
          ? moveToPoint(column, key, positions[column] + (backward ? -1 : 1))
          : skipValue(column, key);
      if (turned) {
        return;
      }
    }
    exhausted = true;
  }

  private boolean moveToPoint(int column, byte[] key, int position) {
    byte[][] points = sets[column].points;
    if (position < 0 || position >= points.length) {
      return false;
    }
    positions[column] = position;
    target.set(key, starts[column]);
    target.append(points[position]);
    restart(column + 1);
    return true;
  }

  /**
   * Moves just past a range column's value, unless that leaves the range (K9). If the column has
   * one width, the adjacent value is tried outright, which saves a probe when it is there.
   */
  private boolean skipValue(int column, byte[] key) {
    KeySet set = sets[column];
    int start = starts[column];
    int end = starts[column + 1];
    if (backward && KeyBound.compare(key, start, end, set.low) <= 0) {
      return false;
    }
    target.set(key, end);
    boolean adjacent =
        !set.part.isNull(key, start) && target.add(set.part.width(), backward ? -1 : 1);
    if (!backward) {
      if (!adjacent) {
        target.passPrefix();
      }
      if (target.bytes() == KeyBound.TOP
          || target.length() <= start
          || KeyBound.compare(target.bytes(), start, target.length(), set.high) >= 0) {
        return false;
      }
    }
    if (adjacent) {
      restart(column + 1);
    }
    return true;
  }

  /** Extends the target with the nearest values of the columns from {@code first} on. */
  private void restart(int first) {
    for (int column = first; column < sets.length; column++) {
      KeySet set = sets[column];
      if (set.isList) {
        positions[column] = backward ? set.points.length - 1 : 0;
        target.append(set.points[positions[column]]);
      } else if (backward) {
        endAbove(target, set.high);
        return;
      } else {
        target.append(set.low);
        if (!set.lowIsWhole) {
          return;
        }
      }
    }
    if (backward) {
      target.passPrefix();
    }
  }

  private static void endAbove(KeyBound prefix, byte[] high) {
    if (high == KeyBound.TOP) {
      prefix.passPrefix();
    } else {
      prefix.append(high);
    }
  }
}
