package dev.belfry.scan;

import com.google.common.collect.Lists;
import dev.belfry.spi.index.Tree;
import dev.belfry.spi.scan.Coordinator;
import dev.belfry.spi.scan.LeafWalker;
import dev.belfry.spi.scan.Participant;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Divides a list of whole keys that lie leaves apart. Each needs a descent anyway, so neither the
 * odometer nor a plugin has anything to decide: participants take batches of keys from a counter,
 * and give the tree a whole batch at once.
 */
final class SparseList implements Coordinator {
  /** A shorter list would not repay the look at how far apart its keys are. */
  private static final int MIN_KEYS = 32;

  /** Few enough that a cancel or a close is noticed about as soon as on a walk. */
  private static final int KEYS_PER_BATCH = 64;

  /** The distance between keys is sampled over this many gaps. */
  private static final int SAMPLED_GAPS = 4;

  private final byte[][] keys;
  private final int batchSize;
  private final AtomicInteger taken = new AtomicInteger();
  private volatile boolean stopped;

  SparseList(ScanPlan plan) {
    byte[][] ascending = plan.keySets[0].points;
    keys = plan.scan.isBackward()
        ? Lists.reverse(Arrays.asList(ascending)).toArray(byte[][]::new)
        : ascending;
    batchSize = (int) Math.min(KEYS_PER_BATCH, plan.scan.maxRows());
  }

  /** Whether the scan is just such a list. It samples the tree at two places. */
  static boolean suits(ScanPlan plan) {
    if (plan.isEmpty
        || !plan.targetsAreKeys
        || plan.keySets.length != 1
        || plan.range != KeyRange.ALL) {
      return false;
    }
    byte[][] points = plan.keySets[0].points;
    Tree tree = plan.target.scannedTree();
    return points.length >= MIN_KEYS
        && areLeavesApart(tree, points, points.length / 4)
        && areLeavesApart(tree, points, points.length / 4 * 3);
  }

  private static boolean areLeavesApart(Tree tree, byte[][] points, int first) {
    byte[] low = points[first];
    byte[] high = points[first + SAMPLED_GAPS];
    return tree.splitKeys(low, high, SAMPLED_GAPS + 1).size() == SAMPLED_GAPS;
  }

  @Override
  public Participant join(LeafWalker walker) {
    return new Taker((Walker) walker);
  }

  @Override
  public void stop() {
    stopped = true;
  }

  private final class Taker implements Participant {
    private final Walker walker;
    private long batch;

    Taker(Walker walker) {
      this.walker = walker;
    }

    @Override
    public boolean advance() {
      batch = taken.getAndIncrement();
      long from = batch * batchSize;
      if (stopped || from >= keys.length) {
        return false;
      }
      walker.lookUp(keys, (int) from, (int) Math.min(keys.length, from + batchSize));
      return true;
    }

    @Override
    public long unit() {
      return batch;
    }

    @Override
    public boolean endedUnit() {
      return true;
    }
  }
}
