package dev.belfry.testkit.support;

import dev.belfry.spi.index.LeafCursor;
import dev.belfry.spi.scan.Coordinator;
import dev.belfry.spi.scan.LeafWalker;
import dev.belfry.spi.scan.Participant;
import dev.belfry.spi.scan.Position;
import dev.belfry.spi.scan.ScanWork;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A scan over a row of numbered leaves, for testing a coordinator without a tree. It is written as
 * one character per leaf, {@code x} where there are matches: {@code "xx..x."}. A walker steps to a
 * match on the next leaf and descends to one further off. Each of its walkers is for one thread at
 * a time.
 */
public final class ScanModel implements ScanWork {
  /**
   * What one advance of a participant did.
   *
   * @param unit the unit that it named
   * @param endedUnit whether it ended that unit
   * @param leaf the leaf that it read, or -1
   */
  public record Advance(long unit, boolean endedUnit, int leaf) {}

  private record Leaf(int number) implements Position {}

  private final String leaves;
  private final int participants;

  /** A scan with at least one match. */
  public ScanModel(String leaves, int participants) {
    this.leaves = leaves;
    this.participants = participants;
  }

  @Override
  public int participants() {
    return participants;
  }

  @Override
  public boolean isOrdered() {
    return true;
  }

  @Override
  public int outputLeaves() {
    return 2;
  }

  @Override
  public long leaves() {
    return leaves.length();
  }

  /** Cuts at most every third leaf, so that a part may have several. */
  @Override
  public List<Position> split(int parts) {
    int stride = Math.max(3, (leaves.length() + parts - 1) / parts);
    return IntStream.iterate(stride, leaf -> leaf < leaves.length(), leaf -> leaf + stride)
        .<Position>mapToObj(Leaf::new)
        .toList();
  }

  /** The leaves that have matches, in order. */
  public List<Integer> matches() {
    return IntStream.range(0, leaves.length()).filter(this::hasMatches).boxed().toList();
  }

  /** Whether a leaf has matches; false for -1. */
  public boolean hasMatches(int leaf) {
    return leaf >= 0 && leaves.charAt(leaf) == 'x';
  }

  /** Joins a new walker to a coordinator. */
  public Walker join(Coordinator coordinator) {
    return new Walker(coordinator);
  }

  /**
   * Fails unless the walkers together read every leaf with matches, no leaf twice, and in units
   * that are numbered without gaps in the leaves' order.
   */
  public void verify(List<Walker> walkers) {
    List<Advance> all = new ArrayList<>();
    walkers.forEach(walker -> all.addAll(walker.advances));
    all.sort(Comparator.comparingLong(Advance::unit));
    long unit = 0;
    int lastLeaf = -1;
    List<Integer> found = new ArrayList<>();
    for (Advance advance : all) {
      require(advance.unit() == unit, "a unit was skipped or not ended", all);
      unit += advance.endedUnit() ? 1 : 0;
      if (advance.leaf() >= 0) {
        require(advance.leaf() > lastLeaf, "a leaf was repeated or out of order", all);
        lastLeaf = advance.leaf();
      }
      if (hasMatches(advance.leaf())) {
        found.add(advance.leaf());
      }
    }
    require(found.equals(matches()), "a leaf was lost", all);
  }

  private void require(boolean condition, String fault, List<Advance> advances) {
    if (!condition) {
      throw new AssertionError(fault + " in " + leaves + ": " + advances);
    }
  }

  /** One participant's walker, which records what it is made to do. */
  public final class Walker implements LeafWalker {
    private final List<Advance> advances = new ArrayList<>();
    private final Participant participant;
    private Runnable beforeMove = () -> {};
    private Runnable beforeRead = () -> {};
    private int target = leaves.indexOf('x');
    private int end = leaves.length();
    private int leaf = -1;
    private int leafRead = -1;
    private int descents;

    private Walker(Coordinator coordinator) {
      participant = coordinator.join(this);
    }

    /** Runs an action before each descent or step. */
    public void beforeMove(Runnable action) {
      beforeMove = action;
    }

    /** Runs an action before each leaf is read. */
    public void beforeRead(Runnable action) {
      beforeRead = action;
    }

    /** Advances its participant once; null if that had no work left. */
    public @Nullable Advance advance() {
      leafRead = -1;
      if (!participant.advance()) {
        return null;
      }
      Advance advance = new Advance(participant.unit(), participant.endedUnit(), leafRead);
      advances.add(advance);
      return advance;
    }

    /** Advances its participant until that has no work left. */
    public void finish() {
      Advance last;
      do {
        last = advance();
      } while (last != null);
    }

    /** The leaves that it has read. */
    public List<Integer> leavesRead() {
      return advances.stream().map(Advance::leaf).filter(read -> read >= 0).toList();
    }

    /** The descents that it has made. */
    public int descents() {
      return descents;
    }

    @Override
    public void descend() {
      descents++;
      stepTo(target);
    }

    @Override
    public void stepTo(long leafId) {
      beforeMove.run();
      leaf = (int) leafId;
    }

    @Override
    public long leafId() {
      return leaf;
    }

    @Override
    public long siblingId() {
      return leaf + 1 < leaves.length() ? leaf + 1 : LeafCursor.NO_LEAF;
    }

    @Override
    public Move read() {
      beforeRead.run();
      leafRead = leaf;
      if (!aimFrom(leaf + 1)) {
        return Move.END;
      }
      return target == leaf + 1 ? Move.STEP : Move.DESCEND;
    }

    @Override
    public Position save() {
      return new Leaf(target);
    }

    @Override
    public void restore(Position saved) {
      target = ((Leaf) saved).number();
    }

    @Override
    public boolean confine(@Nullable Position from, @Nullable Position to) {
      end = to == null ? leaves.length() : ((Leaf) to).number();
      return aimFrom(from == null ? 0 : ((Leaf) from).number());
    }

    private boolean aimFrom(int first) {
      target = leaves.indexOf('x', first);
      return target >= 0 && target < end;
    }
  }
}
