package dev.belfry.engine.transaction;

import dev.belfry.storage.commit.BulkTree;
import org.jspecify.annotations.Nullable;

/** A state that a transaction can go back to, until it {@linkplain Workspace#forget forgets} it. */
public final class Mark {
  /** Before anything was done. */
  public static final Mark START = new Mark(StagedChanges.NOTHING, 0, 0, 0);

  final long locks;
  final int ownedTrees;
  final int spills;

  /** Lacks its recent entries while it has a {@link #journal}. */
  StagedChanges pending;

  /** Holds those as its first {@link #journalEntries}; see {@link MarkJournal}. */
  @Nullable
  BulkTree journal;

  long journalEntries;

  Mark(StagedChanges pending, long locks, int ownedTrees, int spills) {
    this.pending = pending;
    this.locks = locks;
    this.ownedTrees = ownedTrees;
    this.spills = spills;
  }
}
