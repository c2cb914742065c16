package dev.belfry.engine.scan;

import com.google.common.collect.Lists;
import dev.belfry.spi.index.Tree;
import dev.belfry.spi.scan.Participant;
import java.util.Arrays;

/**
 * Reads a list of whole keys that lie leaves apart. Each needs a descent anyway, so the odometer
 * has nothing to decide, and the tree is given many keys at once.
 */
final class SparseList implements Participant {
  /** A shorter list would not repay the look at how far apart its keys are. */
  private static final int MIN_KEYS = 32;

  private static final int KEYS_PER_BATCH = 128;

  /** The distance between keys is sampled over this many gaps. */
  private static final int SAMPLED_GAPS = 4;

  private final Walker walker;
  private final byte[][] keys;
  private final int batchSize;
  private int next;

  SparseList(ScanPlan plan, Walker walker) {
    this.walker = walker;
    byte[][] ascending = plan.keySets[0].points;
    keys = plan.scan.isBackward()
        ? Lists.reverse(Arrays.asList(ascending)).toArray(byte[][]::new)
        : ascending;
    batchSize = (int) Math.min(KEYS_PER_BATCH, plan.scan.maxRows());
  }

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
  public boolean advance() {
    if (endedUnit()) {
      return false;
    }
    int from = next;
    next = Math.min(keys.length, from + batchSize);
    walker.lookUp(keys, from, next);
    return true;
  }

  @Override
  public long unit() {
    return 0;
  }

  @Override
  public boolean endedUnit() {
    return next == keys.length;
  }
}
