package dev.belfry.sql.executor.group;

import static java.util.Objects.requireNonNull;

import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.operator.Batch;
import dev.belfry.sql.executor.operator.RowStream;
import dev.belfry.sql.executor.spill.RowFile;
import dev.belfry.sql.executor.spill.RowIndex;
import dev.belfry.sql.executor.spill.RowKeys;
import dev.belfry.sql.executor.spill.RowSource;
import dev.belfry.sql.executor.spill.WorkMemory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The groups that fit in memory. Once it is full, the rows of further groups go to partitions on
 * disk, each of which a new table then takes. So no state is ever written. For one thread at a
 * time.
 *
 * <p>A group is an array of its keys, its states and, if an aggregate sorts, its number.
 */
final class GroupTable {
  private static final int PARTITIONS = 16;

  private final Grouping grouping;
  private final Frame owner;
  private final int level;
  private final WorkMemory memory;

  private final SortedAggregate.@Nullable Rows[] sorted;
  private RowIndex groups;
  private final @Nullable RowFile[] partitions = new RowFile[PARTITIONS];
  private boolean isFull;

  /** That of the tables which it has taken over. */
  private final List<WorkMemory> merged = new ArrayList<>(0);

  /** {@code level} is how many tables its rows have already passed. */
  GroupTable(Grouping grouping, Frame owner, int level) {
    this.grouping = grouping;
    this.owner = owner;
    this.level = level;
    this.memory = new WorkMemory("grouping", owner);
    this.groups = new RowIndex(grouping.keyOrder);
    this.sorted = new SortedAggregate.Rows[grouping.sorted.length];
    for (int i = 0; i < sorted.length; i++) {
      SortedAggregate aggregate = grouping.sorted[i];
      sorted[i] = aggregate == null ? null : aggregate.new Rows(owner);
    }
  }

  /** Starts a group that is there even without rows. */
  void ensure(@Nullable Object[] keys, Frame frame) {
    int hash = grouping.keyOrder.hash(keys);
    if (groups.find(keys, hash) == null) {
      memory.take(bytesOf(keys));
      var unused = start(keys, hash, frame);
    }
  }

  /** Several workers may call this one. */
  void addAll(RowStream rows, Frame frame) {
    for (Batch batch = rows.next(grouping.batchRows);
        batch != null;
        batch = rows.next(grouping.batchRows)) {
      add(batch, frame);
    }
  }

  private synchronized void add(Batch batch, Frame frame) {
    @Nullable Object[] @Nullable [] ofRows = new Object[batch.size()][];
    @Nullable Object[] keys = new Object[grouping.keys.length];
    @Nullable Object[] group = null;
    for (int row = 0; row < ofRows.length; row++) {
      if (grouping.readKeys(keys, batch.focus(row, frame)) || group == null) {
        group = findOrSpill(keys, frame);
      }
      ofRows[row] = group;
      for (int i = 0; group != null && grouping.hasSorted && i < sorted.length; i++) {
        SortedAggregate.Rows rows = sorted[i];
        if (rows != null) {
          rows.add(numberOf(group), frame);
        }
      }
    }
    memory.take(grouping.addAll(ofRows, batch, frame));
  }

  /** The group of the row at hand; null if that has gone to a partition instead. */
  private @Nullable Object @Nullable [] findOrSpill(@Nullable Object[] keys, Frame frame) {
    int hash = grouping.keyOrder.hash(keys);
    @Nullable Object[] group = groups.find(keys, hash);
    if (group != null) {
      return group;
    }
    isFull = isFull || !memory.tryTake(bytesOf(keys));
    if (isFull) {
      partition(hash).append(frame.copyRow(grouping.inputTypes.size()));
      return null;
    }
    return start(keys, hash, frame);
  }

  /**
   * Takes over the groups of other workers. A group that one has spilled may be in another's
   * memory, so all spilled rows are then added again.
   */
  void merge(List<GroupTable> others, Frame frame) {
    List<RowFile> spilled = takePartitions();
    for (GroupTable other : others) {
      for (@Nullable Object[] group : other.groups.rows()) {
        int hash = grouping.keyOrder.hash(group);
        @Nullable Object[] own = groups.find(group, hash);
        if (own == null) {
          groups.add(group, hash);
        }
        for (int i = 0; own != null && i < sorted.length; i++) {
          grouping.accumulators[i].merge(
              grouping.stateIn(own, i), grouping.stateIn(group, i), frame.at(own, 0));
        }
      }
      frame.checkStatement();
      other.groups = new RowIndex(grouping.keyOrder);
      merged.add(other.memory);
      spilled.addAll(other.takePartitions());
    }
    isFull = !spilled.isEmpty();
    spilled.forEach(file -> addAll(file, frame));
  }

  /** A row for each group, also for those of the partitions. */
  RowSource results(Frame frame) {
    Iterator<RowFile> spilled = takePartitions().iterator();
    return new RowSource() {
      private Iterator<@Nullable Object[]> own = groups.rows().iterator();
      private RowSource partition = () -> null;

      @Override
      public @Nullable Object @Nullable [] next() {
        if (own.hasNext()) {
          return finish(own.next(), frame);
        }
        own = Collections.emptyIterator();
        free();
        @Nullable Object[] row = partition.next();
        while (row == null && spilled.hasNext()) {
          GroupTable table = new GroupTable(grouping, owner, level + 1);
          table.addAll(spilled.next(), frame);
          partition = table.results(frame);
          row = partition.next();
        }
        return row;
      }
    };
  }

  private void addAll(RowFile file, Frame frame) {
    addAll(RowStream.of(file.consume(frame), grouping.inputTypes, frame), frame);
  }

  private @Nullable Object[] start(@Nullable Object[] keys, int hash, Frame frame) {
    @Nullable Object[] group = grouping.start(keys, 1, frame);
    group[group.length - 1] = grouping.hasSorted ? groups.rows().size() : null;
    groups.add(group, hash);
    return group;
  }

  private @Nullable Object[] finish(@Nullable Object[] group, Frame frame) {
    @Nullable Object[] row = group.clone();
    frame.leaveRow();
    for (int i = 0; i < sorted.length; i++) {
      SortedAggregate.Rows rows = sorted[i];
      row[grouping.keys.length + i] = rows == null
          ? grouping.accumulators[i].result(grouping.stateIn(group, i), frame)
          : rows.result(numberOf(group), frame);
    }
    return row;
  }

  private void free() {
    groups = new RowIndex(grouping.keyOrder);
    memory.resize(0);
    merged.forEach(other -> other.resize(0));
  }

  private RowFile partition(int hashOfKeys) {
    int hash = RowKeys.mix(RowKeys.mix(hashOfKeys + level));
    int position = Math.floorMod(hash >> Short.SIZE, PARTITIONS);
    RowFile file = partitions[position];
    if (file == null) {
      file = new RowFile(grouping.inputTypes, memory);
      partitions[position] = file;
    }
    return file;
  }

  private List<RowFile> takePartitions() {
    List<RowFile> taken = new ArrayList<>(0);
    for (RowFile file : partitions) {
      if (file != null) {
        taken.add(file.seal());
      }
    }
    Arrays.fill(partitions, null);
    return taken;
  }

  private long bytesOf(@Nullable Object[] keys) {
    return WorkMemory.sizeOf(keys, grouping.keyTypes)
        + RowIndex.BYTES_PER_ROW
        + (long) Accumulator.STATE_BYTES * sorted.length;
  }

  private static int numberOf(@Nullable Object[] group) {
    return (Integer) requireNonNull(group[group.length - 1]);
  }
}
