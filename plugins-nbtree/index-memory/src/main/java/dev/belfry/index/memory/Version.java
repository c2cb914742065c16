package dev.belfry.index.memory;

import java.util.Map;

/** The root of each tree, by id, as of one commit. */
record Version(long versionNumber, Map<Long, Node> roots) {
  Node root(long treeId) {
    return roots.getOrDefault(treeId, Leaf.EMPTY);
  }

  long heapBytes() {
    return roots.values().stream().mapToLong(Node::heapBytes).sum();
  }
}
