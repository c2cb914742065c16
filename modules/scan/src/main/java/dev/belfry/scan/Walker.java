package dev.belfry.scan;

import dev.belfry.spi.codec.Entries;
import dev.belfry.spi.index.LeafCursor;
import dev.belfry.spi.scan.LeafWalker;
import dev.belfry.spi.scan.Position;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Goes from leaf to leaf as its odometer directs, and picks each leaf's matching entries. */
final class Walker implements LeafWalker {
  /** A search that passes no more entries than this was not worth its cost. */
  private static final int SHORT_SEARCH = 1;

  /** After two of those in a row, this many entries are tested one by one. */
  private static final int PLAIN_TESTS = 16;

  /** A {@link KeyBound} as the plugin sees it. */
  static final class Token implements Position {
    private final byte[] cut;

    Token(byte[] cut) {
      this.cut = cut;
    }
  }

  private final ScanPlan plan;
  private final boolean backward;
  private final Odometer odometer;
  private final SkipPolicy skipPolicy;
  private final LeafCursor leaf;
  private Entries matches;
  private boolean hasMatches;
  private byte[] key = KeyBound.BOTTOM;

  /** The far end of the part of the scan that is this walker's. */
  private byte[] stop = KeyBound.TOP;

  private long leafId = LeafCursor.NO_LEAF;
  private long siblingId = LeafCursor.NO_LEAF;
  private boolean descended;

  /** Whether the last leaf left the target beyond its edge. */
  private boolean jumping;

  /** The entries of the leaf that are yet to be dealt with. */
  private int low;

  private int high;

  private long descents;
  private long leaves;

  Walker(ScanPlan plan) {
    this.plan = plan;
    backward = plan.scan.isBackward();
    odometer = new Odometer(plan.keySets, backward);
    skipPolicy = new SkipPolicy(plan.target.scannedTree());
    leaf = plan.target.scannedTree().cursor();
    matches = new Entries(plan.target.scannedTree());
  }

  @Override
  public void descend() {
    KeyBound target = odometer.target();

    if (!backward) {
      leaf.seek(target.bytes(), target.length());
    } else if (target.bytes() == KeyBound.TOP) {
      leaf.seekLast();
    } else {
      leaf.seekBefore(target.bytes(), target.length());
    }
    if (jumping) {
      skipPolicy.jumpEnded(leaf.leafId() == siblingId);
    }
    descents++;
    arrive(true);
  }

  @Override
  public void stepTo(long id) {
    leaf.moveTo(id);
    arrive(false);
  }

  @Override
  public long leafId() {
    return leafId;
  }

  @Override
  public long siblingId() {
    return siblingId;
  }

  @Override
  public Move read() {
    byte[] separator = backward ? leaf.lowKey() : leaf.highKey();
    byte[] edge = separator != null ? separator : backward ? KeyBound.BOTTOM : KeyBound.TOP;
    low = 0;
    high = leaf.count();
    skipPolicy.leafRead(high);
    int fromStop = edge == stop ? 0 : ahead(Arrays.compareUnsigned(edge, stop));
    if (fromStop > 0) {
      int at = leaf.lowerBound(stop, stop.length, low, high);
      low = backward ? at : low;
      high = backward ? high : at;
    }
    KeyBound target = odometer.target();
    if (jumping && !descended) {
      skipPolicy.jumpEnded(!hasReached(target, edge));
    }
    matches.view(leaf);
    hasMatches = true;
    int tests = pickMatches(edge);
    jumping = false;
    if (fromStop >= 0 || odometer.isExhausted()) { // decided here, not on the next leaf (P14)
      return Move.END;
    }
    if (!hasReached(target, edge)) {
      odometer.moveTo(edge);
    }
    if (odometer.isExhausted() || hasReached(target, stop)) {
      return Move.END;
    }
    jumping = target.compareTo(edge) != 0;
    return jumping && skipPolicy.shouldDescend(target, edge, tests) ? Move.DESCEND : Move.STEP;
  }

  @Override
  public Position save() {
    return new Token(odometer.target().toArray());
  }

  @Override
  public void restore(Position target) {
    odometer.restore(((Token) target).cut);
  }

  @Override
  public boolean confine(@Nullable Position from, @Nullable Position to) {
    KeyRange range = plan.range;
    stop = to != null ? ((Token) to).cut : backward ? range.low : range.high;
    odometer.moveTo(from != null ? ((Token) from).cut : backward ? range.high : range.low);
    jumping = false;
    skipPolicy.reposition();
    return !odometer.isExhausted() && !hasReached(odometer.target(), stop);
  }

  /** Takes the entries of some whole keys as its matches, by a descent for each. */
  void lookUp(byte[][] keys, int from, int to) {
    matches.clear();
    leaf.findAll(keys, from, to, entry -> matches.add(leaf, entry));
    hasMatches = true;
    descents += to - from;
    leaves += to - from;
  }

  /** A view of the matches of the leaf just read, once; null if none has been read since. */
  @Nullable
  Entries takeMatches() {
    boolean fresh = hasMatches;
    hasMatches = false;
    return fresh ? matches : null;
  }

  /** Gives up the batch that it has been filling, for another. */
  void replaceBatch(Entries spare) {
    matches = spare;
  }

  /** Lets go of the leaf. */
  void rest() {
    leaf.close();
  }

  long descents() {
    return descents;
  }

  long leaves() {
    return leaves;
  }

  private void arrive(boolean byDescent) {
    leafId = leaf.leafId();
    siblingId = backward ? leaf.previousLeafId() : leaf.nextLeafId();
    descended = byDescent;
    leaves++;
  }

  /**
   * Tests an entry, then searches for the end of its run if it matches, and for the target if not.
   * Returns the number of tests.
   */
  private int pickMatches(byte[] edge) {
    KeyBound target = odometer.target();
    if (descended) {
      advanceTo(target);
    }
    int tests = 0;
    int shortSearches = 0;
    int plainUntil = 0;
    while (low < high && !odometer.isExhausted() && !hasReached(target, edge)) {
      int entry = backward ? --high : low++;
      tests++;
      int length = loadKey(entry);
      boolean match = odometer.matches(key, length);
      boolean startsRun = match && !plan.targetsAreKeys;
      if (match && plan.targetsAreKeys) {
        odometer.turn(key);
      }
      int passed = 0;
      if (tests > plainUntil && !odometer.isExhausted()) {
        KeyBound next = startsRun ? odometer.runLimit(key) : target;
        passed = hasReached(next, edge) ? passRest() : advanceTo(next);
        shortSearches = passed <= SHORT_SEARCH ? shortSearches + 1 : 0;
        plainUntil = shortSearches >= 2 ? tests + PLAIN_TESTS : 0;
      }
      if (match) {
        int more = startsRun ? passed : 0;
        matches.addRun(
            backward ? entry - more : entry, entry + 1 + (backward ? 0 : more), backward);
      }
    }
    return descended ? Math.max(tests, 1) : tests;
  }

  /** Passes the entries before a cut, and returns how many they are. */
  private int advanceTo(KeyBound cut) {
    int before = high - low;
    int at = leaf.lowerBound(cut.bytes(), cut.length(), low, high);
    if (backward) {
      high = at;
    } else {
      low = at;
    }
    return before - (high - low);
  }

  private int passRest() {
    int rest = high - low;
    low = high;
    return rest;
  }

  private int loadKey(int entry) {
    int shared = leaf.prefixLength();
    int length = shared + leaf.suffixLength(entry);
    if (key.length < length) {
      key = new byte[2 * length];
    }
    System.arraycopy(leaf.bytes(), leaf.prefixOffset(), key, 0, shared);
    System.arraycopy(leaf.bytes(), leaf.suffixOffset(entry), key, shared, length - shared);
    return length;
  }

  private boolean hasReached(KeyBound cut, byte[] mark) {
    return ahead(cut.compareTo(mark)) >= 0;
  }

  /** Turns the order of two cuts into their order along the scan. */
  private int ahead(int order) {
    return backward ? -order : order;
  }
}
