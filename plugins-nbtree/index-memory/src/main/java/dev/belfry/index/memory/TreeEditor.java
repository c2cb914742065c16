package dev.belfry.index.memory;

import org.jspecify.annotations.Nullable;

/** Changes trees while keeping their nodes between a quarter full and full. */
record TreeEditor(int leafEntries) {
  static final int LEAF_BYTES = 8192;

  private static final int MIN_FAN_OUT = 4;
  private static final int MAX_FAN_OUT = 32;
  private static final byte[][] NO_SEPARATORS = {};

  int fanOut() {
    return Math.max(MIN_FAN_OUT, Math.min(MAX_FAN_OUT, leafEntries));
  }

  /** The root of a tree in which the key has this value, or is absent if the value is null. */
  Node with(Node root, byte[] key, byte @Nullable [] value) {
    Node node = fit(change(root, key, value));
    while (node instanceof Branch branch && branch.count() == 1) {
      node = branch.children[0];
    }
    return node;
  }

  private Node change(Node node, byte[] key, byte @Nullable [] value) {
    if (node instanceof Leaf leaf) {
      return leaf.with(key, value);
    }
    Branch branch = (Branch) node;
    int at = branch.childOf(key, key.length, true);
    Node child = change(branch.children[at], key, value);
    if (!isSparse(child) || branch.count() == 1) {
      return branch.replace(at, at + 1, fit(child));
    }
    return at == 0
        ? branch.replace(0, 2, fit(child.join(branch.separators[0], branch.children[1])))
        : branch.replace(
            at - 1, at + 1, fit(branch.children[at - 1].join(branch.separators[at - 1], child)));
  }

  /** A parent of the node or, if it is too large, of its halves. */
  private Branch fit(Node node) {
    boolean tooLarge = node instanceof Leaf leaf
        ? leaf.count() > leafEntries || leaf.inlineBytes() > LEAF_BYTES
        : node.count() > fanOut();
    return tooLarge ? node.split() : new Branch(NO_SEPARATORS, new Node[] {node});
  }

  private boolean isSparse(Node node) {
    return node instanceof Leaf leaf
        ? leaf.count() <= leafEntries / 4 && leaf.inlineBytes() <= LEAF_BYTES / 4
        : node.count() <= fanOut() / 4;
  }
}
