package dev.belfry.engine.transaction;

import dev.belfry.engine.catalog.CatalogChange;
import dev.belfry.engine.catalog.CatalogChanges;
import dev.belfry.storage.commit.BulkTree;
import dev.belfry.storage.commit.Changes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What one transaction has staged, for the commit of another to take along in its log record. */
public final class JoinedChanges {
  private final Workspace source;
  private final Changes changes;
  private final Map<Long, BulkTree> trees;

  private JoinedChanges(Workspace source, LargeCommit staged) {
    this.source = source;
    this.changes = source.changes(staged.deltas);
    this.trees = staged.trees;
  }

  /** The source must hold its locks and its trees until the other's commit has ended. */
  public static JoinedChanges of(Workspace source, Runnable checkStop) {
    return new JoinedChanges(source, new LargeCommit(source, null, checkStop));
  }

  /** One record cannot have two sets of changes to a tree, nor reach into two stores. */
  @SuppressWarnings("ReferenceEquality") // a store is its identity
  boolean suit(Workspace host) {
    return source.storage() == host.storage()
        && source.caller.databaseId() != host.caller.databaseId();
  }

  Changes plus(Changes own) {
    List<CatalogChange> steps = both(stepsOf(changes), stepsOf(own));
    return new Changes(
        steps.isEmpty() ? null : new CatalogChanges(steps),
        both(changes.sequences(), own.sequences()),
        both(changes.trees(), own.trees()),
        both(changes.deltas(), own.deltas()));
  }

  Map<Long, BulkTree> plus(Map<Long, BulkTree> own) {
    Map<Long, BulkTree> all = new HashMap<>(trees);
    all.putAll(own);
    return all;
  }

  private static List<CatalogChange> stepsOf(Changes changes) {
    return changes.metadata() instanceof CatalogChanges catalog ? catalog.steps() : List.of();
  }

  private static <T> List<T> both(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
