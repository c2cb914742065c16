package dev.belfry.engine.transaction;

import dev.belfry.engine.catalog.ChannelEntry;
import dev.belfry.engine.catalog.DefinedObjects;
import dev.belfry.engine.catalog.PersistentMap;
import dev.belfry.engine.catalog.TableEntry;
import dev.belfry.storage.commit.BulkTree;
import dev.belfry.storage.stage.Change;
import dev.belfry.storage.stage.StagedEntries;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a transaction has staged. Immutable.
 *
 * @param entries changed entries
 * @param bulkTrees trees that it built, by id
 * @param standIns what a {@link SnapshotView} reads in place of trees that are newer than it, by id
 * @param ownTables the tables that it has defined or dropped
 * @param channels new definitions by name; an empty one for a channel that it dropped
 * @param objects the other objects that it has created, replaced or dropped
 * @param bytes about how much heap this and its log record take
 */
record StagedChanges(
    Map<StagedTree, Writes> entries,
    Map<Long, BulkTree> bulkTrees,
    Map<Long, BulkTree> standIns,
    StagedTables ownTables,
    Map<String, Optional<ChannelEntry>> channels,
    DefinedObjects objects,
    long bytes) {
  static final StagedChanges NOTHING = new StagedChanges(
      Map.of(), Map.of(), Map.of(), StagedTables.NONE, Map.of(), DefinedObjects.NONE, 0);

  /** A tree node, a {@link Change}, two array headers and the entry's framing in the log. */
  private static final int BYTES_PER_CHANGE = 112;

  /** A map with more entries than this shares its nodes with its changed copies. */
  private static final int MAX_COPIED_ENTRIES = 16;

  /** New definitions by table name; an empty one for a table that it dropped. */
  Map<String, Optional<TableEntry>> tables() {
    return ownTables.byName();
  }

  /** Whether there is nothing to commit. */
  boolean isEmpty() {
    return entries.isEmpty()
        && tables().isEmpty()
        && bulkTrees.isEmpty()
        && channels.isEmpty()
        && objects.isEmpty();
  }

  boolean definesAnything() {
    return !tables().isEmpty() || !channels.isEmpty() || !objects.isEmpty();
  }

  Writes changesTo(StagedTree tree) {
    return entries.getOrDefault(tree, Writes.NONE);
  }

  boolean hasRecent() {
    return entries.values().stream().anyMatch(writes -> writes.recent().size() > 0);
  }

  boolean hasSpilled() {
    for (Writes writes : entries.values()) {
      if (!writes.runs().isEmpty()) {
        return true;
      }
    }
    return false;
  }

  /** Whether the transaction created, dropped or altered this table, and so has it to itself. */
  boolean redefines(String table) {
    return tables().containsKey(table);
  }

  /** Adds a hold on each tree, for a view that may outlive a rollback or a spill. */
  void retainTrees() {
    forEachTree(BulkTree::retain);
  }

  void releaseTrees() {
    forEachTree(BulkTree::close);
  }

  private void forEachTree(Consumer<BulkTree> action) {
    bulkTrees.forEach((id, tree) -> action.accept(tree));
    standIns.values().forEach(action);
    entries.forEach((tree, writes) -> writes.runs().forEach(run -> action.accept(run.tree())));
  }

  StagedChanges with(StagedTree tree, Change change) {
    Writes writes = changesTo(tree);
    StagedEntries before = writes.recent();
    StagedEntries after = before.with(change);
    Change replaced = after.size() == before.size() ? before.find(change.key()) : null;
    long grown = bytes + costOf(change) - (replaced == null ? 0 : costOf(replaced));
    return with(put(entries, tree, new Writes(after, writes.runs())), grown);
  }

  /** With a tree's entries replaced by others that take the same heap. */
  StagedChanges with(StagedTree tree, Writes writes) {
    return with(put(entries, tree, writes), bytes);
  }

  /** With only what has spilled. Each tree is still named. */
  StagedChanges withoutRecent() {
    Map<StagedTree, Writes> kept = new HashMap<>(entries);
    kept.replaceAll((tree, writes) -> new Writes(StagedEntries.EMPTY, writes.runs()));
    return with(kept, 0);
  }

  StagedChanges without(Predicate<StagedTree> needless) {
    Map<StagedTree, Writes> kept = new HashMap<>(entries);
    kept.keySet().removeIf(needless);
    return with(kept, bytes);
  }

  private StagedChanges with(Map<StagedTree, Writes> newEntries, long newBytes) {
    return new StagedChanges(
        newEntries, bulkTrees, standIns, ownTables, channels, objects, newBytes);
  }

  StagedChanges with(long treeId, BulkTree tree) {
    return new StagedChanges(
        entries, put(bulkTrees, treeId, tree), standIns, ownTables, channels, objects, bytes);
  }

  StagedChanges withStandIn(long treeId, BulkTree tree) {
    return new StagedChanges(
        entries, bulkTrees, put(standIns, treeId, tree), ownTables, channels, objects, bytes);
  }

  /** With a table's new definition, and without what was staged for the trees that it loses. */
  StagedChanges redefining(String name, @Nullable TableEntry before, @Nullable TableEntry after) {
    Map<StagedTree, Writes> keptEntries = entries;
    Map<Long, BulkTree> keptTrees = bulkTrees;
    for (long treeId : before == null ? List.<Long>of() : before.treeIds()) {
      if (after == null || !after.treeIds().contains(treeId)) {
        for (StagedTree tree : entries.keySet()) {
          if (tree.id() == treeId) {
            keptEntries = PersistentMap.copyOf(keptEntries).with(tree, null);
          }
        }
        keptTrees = PersistentMap.copyOf(keptTrees).with(treeId, null);
      }
    }
    return new StagedChanges(
        keptEntries, keptTrees, standIns, ownTables.with(name, after), channels, objects, bytes);
  }

  /** With a new channel, or without the one of this name. */
  StagedChanges withChannel(String name, @Nullable ChannelEntry channel) {
    return new StagedChanges(
        entries,
        bulkTrees,
        standIns,
        ownTables,
        put(channels, name, Optional.ofNullable(channel)),
        objects,
        bytes);
  }

  StagedChanges with(DefinedObjects changed) {
    return new StagedChanges(entries, bulkTrees, standIns, ownTables, channels, changed, bytes);
  }

  static long costOf(Change change) {
    return BYTES_PER_CHANGE + 2L * change.bytes();
  }

  private static <K, V> Map<K, V> put(Map<K, V> map, K key, V value) {
    if (map.isEmpty() || (map.size() == 1 && map.containsKey(key))) {
      return Map.of(key, value);
    } else if (map.size() > MAX_COPIED_ENTRIES) {
      return PersistentMap.copyOf(map).with(key, value);
    }
    Map<K, V> copy = new HashMap<>(map);
    copy.put(key, value);
    return copy;
  }
}
