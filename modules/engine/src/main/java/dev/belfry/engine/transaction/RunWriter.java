package dev.belfry.engine.transaction;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.Reservation;
import dev.belfry.spi.codec.TableLayout;
import dev.belfry.storage.commit.BulkTree;
import dev.belfry.storage.commit.Storage;
import dev.belfry.storage.sort.EntrySink;
import dev.belfry.storage.sort.EntrySource;
import dev.belfry.storage.sort.TreeSource;
import dev.belfry.storage.stage.Change;
import dev.belfry.storage.stage.Layer;
import dev.belfry.storage.stage.LayeredTree;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Writes and merges one transaction's runs, and owns their trees.
 *
 * <p>Runs of one level are merged once there are {@link #FAN_IN} of them. So an entry is written
 * once for each level, and a tree has a few dozen runs however large the transaction.
 */
final class RunWriter implements AutoCloseable {
  private static final int FAN_IN = 16;
  private static final int ENTRIES_PER_CHECK = 1 << 12;

  private final Supplier<Storage> storage;
  private final Function<String, Reservation> memory;
  private final Reservation filters;

  /** With the size of each one's filter. */
  private final Map<BulkTree, Long> owned = new HashMap<>();

  private Runnable checkStop = () -> {};

  RunWriter(Supplier<Storage> storage, Function<String, Reservation> memory) {
    this.storage = storage;
    this.memory = memory;
    this.filters = memory.apply("a large transaction's filters");
  }

  /** {@code check} is run now and then from here on, and may throw to stop the work. */
  void stopWhen(Runnable check) {
    checkStop = check;
  }

  /** The runs with one more, of changes that are in key order. */
  List<Run> append(StagedTree tree, List<Run> runs, List<Change> changes) {
    boolean marked = changes.stream().anyMatch(change -> change.value() == null);
    boolean rows = tree.kind() == StagedTree.Kind.ROWS;
    return append(tree, runs, write(tree, changes.size(), marked, 0, sink -> {
      byte[] entry = new byte[0];
      for (Change change : changes) {
        byte[] key = change.key();
        byte[] value = change.value();
        if (entry.length <= change.bytes()) {
          entry = new byte[change.bytes() + 1];
        }
        System.arraycopy(key, 0, entry, 0, key.length);
        int length = 0;
        if (value != null) {
          System.arraycopy(value, 0, entry, key.length, value.length);
          length = marked ? Layer.markedLength(value.length) : value.length;
          if (rows) {
            TableLayout.stamp(entry, key.length, 0); // as a built tree's rows are
          }
        }
        sink.add(entry, 0, key.length, length);
      }
    }));
  }

  List<Run> append(StagedTree tree, List<Run> runs, Run newest) {
    List<Run> all = new ArrayList<>(runs);
    all.add(newest);
    while (all.size() >= FAN_IN
        && all.get(all.size() - FAN_IN).level() == all.get(all.size() - 1).level()) {
      List<Run> alike = all.subList(all.size() - FAN_IN, all.size());
      Run merged = merge(tree, alike, true);
      alike.clear();
      all.add(merged);
    }
    return List.copyOf(all);
  }

  /** One run that says what these do. It gets no filter unless it {@code isLookedUp} again. */
  Run merge(StagedTree tree, List<Run> runs, boolean isLookedUp) {
    if (runs.size() == 1) {
      return runs.get(0);
    }
    Layer merged = LayeredTree.merge(Run.layersOf(runs, Layer.NO_STAMP));
    long keys = isLookedUp ? merged.tree().size() : 0;
    return write(tree, keys, merged.marked(), runs.get(0).level() + 1, sink -> {
      try (EntrySource entries = new TreeSource(merged.tree())) {
        while (entries.next()) {
          sink.add(entries.bytes(), entries.offset(), entries.keyLength(), entries.valueLength());
        }
      }
    });
  }

  /** A run of entries without deletions that have been built already. Adds a hold on them. */
  Run adopt(BulkTree tree) {
    tree.retain();
    owned.put(tree, 0L);
    return Run.of(tree, false, 0, null);
  }

  /** Builds a tree of the entries that {@code source} gives in key order. */
  BulkTree build(Consumer<EntrySink> source) {
    try (Reservation buffers = memory.apply("spilling");
        BulkTree.Builder builder = storage.get().newTree()) {
      buffers.overdraw(BulkTree.Builder.HEAP_BYTES); // this is how memory is freed
      int[] count = {0};
      source.accept((entry, offset, keyLength, valueLength) -> {
        if (count[0]++ % ENTRIES_PER_CHECK == 0) {
          checkStop.run();
        }
        builder.add(entry, offset, keyLength, valueLength);
      });
      BulkTree tree = builder.finish();
      owned.put(tree, 0L);
      return tree;
    }
  }

  /** Lets go of every tree but these. */
  void keepOnly(Set<BulkTree> needed) {
    for (BulkTree tree : List.copyOf(owned.keySet())) {
      if (!needed.contains(tree)) {
        filters.shrink(requireNonNull(owned.remove(tree)));
        tree.close();
      }
    }
  }

  @Override
  public void close() {
    try (filters) {
      keepOnly(Set.of());
    }
  }

  private Run write(
      StagedTree tree, long keys, boolean marked, int level, Consumer<EntrySink> source) {
    if (keys == 0 || !tree.isLookedUp() || !filters.tryGrow(KeyFilter.bytesFor(keys))) {
      return Run.of(build(source), marked, level, null);
    }
    KeyFilter filter = new KeyFilter(keys);
    BulkTree built;
    try {
      built = build(sink -> source.accept((entry, offset, keyLength, valueLength) -> {
        int length = tree.lookupLength(entry, offset, keyLength);
        if (length >= 0) {
          filter.add(KeyFilter.hash(entry, offset, length));
        }
        sink.add(entry, offset, keyLength, valueLength);
      }));
    } catch (RuntimeException | Error e) {
      filters.shrink(filter.bytes());
      throw e;
    }
    owned.put(built, filter.bytes());
    return Run.of(built, marked, level, filter);
  }
}
