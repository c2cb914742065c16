package dev.belfry.raft;

import org.apache.ratis.server.protocol.TermIndex;

/**
 * What Ratis takes for a snapshot: a promise that the replica needs no entry up to this one. A
 * member that is behind it must first get a copy of the data that has reached its commit number.
 */
record SnapshotMark(long term, long index, long commitNumber) {
  static final SnapshotMark NONE = new SnapshotMark(0, -1, 0);

  /** A founder's log starts after this, so that nobody can follow it without its data. */
  static SnapshotMark ofFounder(long commitNumber) {
    return new SnapshotMark(0, 1, commitNumber);
  }

  TermIndex termIndex() {
    return TermIndex.valueOf(term, index);
  }
}
