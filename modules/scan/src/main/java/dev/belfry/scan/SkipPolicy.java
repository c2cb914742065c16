package dev.belfry.scan;

import dev.belfry.spi.index.Tree;

/**
 * Decides whether to reach a target beyond the leaf by stepping or by descending (K10, K11).
 *
 * <p>It steps once when the target seems near. It also keeps an account, in pages, against reading
 * every leaf: a descent is charged for its inner pages and earns the leaves that it jumps over.
 * While the account is empty it only steps, so descents that do not pay add under a tenth.
 */
final class SkipPolicy {
  /** The inner pages of a descent in a tree of some billions of entries. */
  private static final double DESCENT_PAGES = 3;

  private static final double FIRST_CREDIT = 2 * DESCENT_PAGES;
  private static final double CREDIT_PER_LEAF = 0.06;

  /** A leaf on which this many entries were tested holds several targets, as the next may. */
  private static final int DENSE_TESTS = 5;

  private final Tree tree;
  private double credit = FIRST_CREDIT;
  private long leaves;
  private long entries;

  /** Whether the last target beyond a leaf turned out to be on its sibling. */
  private boolean near;

  /** Where the account was last settled, and the work since. */
  private byte[] settledAt = KeyBound.BOTTOM;

  private long settledLeaves;
  private boolean owed;

  SkipPolicy(Tree tree) {
    this.tree = tree;
  }

  /** The walker has been moved by somebody else's decision, which earns nothing. */
  void reposition() {
    owed = false;
  }

  void leafRead(int count) {
    leaves++;
    entries += count;
    credit += CREDIT_PER_LEAF;
  }

  void jumpEnded(boolean onSibling) {
    near = onSibling;
  }

  /**
   * Called on a leaf of which {@code tests} entries were tested; none if a step to it was in vain.
   */
  boolean shouldDescend(KeyBound target, byte[] edge, int tests) {
    if (tests > 0 && (near || tests >= DENSE_TESTS || target.startsWith(edge))) {
      return false;
    }
    if (credit < DESCENT_PAGES && owed) {
      settle(edge);
    }
    if (credit < DESCENT_PAGES) {
      return false;
    }
    if (!owed) {
      owed = true;
      settledAt = edge;
      settledLeaves = leaves;
    }
    credit -= DESCENT_PAGES;
    return true;
  }

  /** Asks the tree how far the descents have come. Each good answer puts off the next question. */
  private void settle(byte[] edge) {
    long passed =
        new KeyRange(KeyBound.min(settledAt, edge), KeyBound.max(settledAt, edge)).estimate(tree);
    double passedLeaves = (double) passed * leaves / Math.max(entries, leaves);
    credit += Math.max(0, passedLeaves - (leaves - settledLeaves));
    owed = false;
  }
}
