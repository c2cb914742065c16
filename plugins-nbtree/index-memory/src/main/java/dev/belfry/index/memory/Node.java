package dev.belfry.index.memory;

/** An immutable subtree. */
sealed interface Node permits Leaf, Branch {
  /** The entries of a leaf, or the children of a branch. */
  int count();

  /** The entries in the whole subtree. */
  long size();

  long leaves();

  /** About how much heap the subtree takes. */
  long heapBytes();

  /** Two halves under a new parent. */
  Branch split();

  /** One node that holds this one's contents and those of its right sibling. */
  Node join(byte[] separator, Node right);
}
