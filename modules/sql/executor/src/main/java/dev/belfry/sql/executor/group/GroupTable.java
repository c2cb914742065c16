package dev.belfry.sql.executor.group;

import static java.util.Objects.requireNonNull;

import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.operator.Batch;
import dev.belfry.sql.executor.spill.HashedRow;
import dev.belfry.sql.executor.spill.RowFile;
import dev.belfry.sql.executor.spill.RowKeys;
import dev.belfry.sql.executor.spill.RowSource;
import dev.belfry.sql.executor.spill.WorkMemory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The groups that fit in memory. Once it is full, the rows of further groups go to partitions on
 * disk, each of which a new table then takes. So no state is ever written. For one thread at a
 * time.
 *
 * <p>A group is an array of its keys, its states and its number.
 */
final class GroupTable {
  private static final int PARTITIONS = 16;

  private final Grouping grouping;
  private final Frame owner;
  private final int level;
  private final WorkMemory memory;
  private HashedRow sought;
  private final SortedAggregate.@Nullable Rows[] sorted;
  private Map<HashedRow, @Nullable Object[]> groups = new LinkedHashMap<>();
  private final @Nullable RowFile[] partitions = new RowFile[PARTITIONS];
  private boolean isFull;

  /** That of the last row, which is often the next one's too. */
  private @Nullable Object @Nullable [] lastGroup;

  /** That of the tables which it has taken over. */
  private final List<WorkMemory> merged = new ArrayList<>(0);

  /** {@code level} is how many tables its rows have already passed. */
  GroupTable(Grouping grouping, Frame owner, int level) {
    this.grouping = grouping;
    this.owner = owner;
    this.level = level;
    this.memory = new WorkMemory("grouping", owner);
    this.sought = new HashedRow(grouping.keyOrder, new Object[grouping.keys.length]);
    this.sorted = new SortedAggregate.Rows[grouping.sorted.length];
    for (int i = 0; i < sorted.length; i++) {
      SortedAggregate aggregate = grouping.sorted[i];
      sorted[i] = aggregate == null ? null : aggregate.new Rows(owner);
    }
  }

  /** Starts a group that is there even without rows. */
  void ensure(@Nullable Object[] keys, Frame frame) {
    if (!groups.containsKey(new HashedRow(grouping.keyOrder, keys))) {
      memory.take(bytesOf(keys));
      var unused = start(keys, frame);
    }
  }

  /** Several workers may call this one. */
  synchronized void addAll(Batch batch, Frame frame) {
    sought = new HashedRow(
        grouping.keyOrder, sought.values().clone()); // A young array is cheaper to write.
    for (int row = 0; row < batch.size(); row++) {
      add(batch.focus(row, frame));
    }
  }

  /** Adds the row at hand. */
  private void add(Frame frame) {
    @Nullable Object[] keys = sought.values();
    @Nullable Object[] group = lastGroup;
    for (int i = 0; i < keys.length; i++) {
      Object key = grouping.keys[i].evaluate(frame);
      if (key != keys[i]) {
        keys[i] = key;
        group = null;
      }
    }
    if (group == null) {
      sought.rehash();
      group = groups.get(sought);
      lastGroup = group;
    }
    if (group == null) {
      isFull = isFull || !memory.tryTake(bytesOf(keys));
      if (isFull) {
        partition().append(frame.copyRow(grouping.inputTypes.size()));
        return;
      }
      group = start(keys, frame);
      lastGroup = group;
    }
    long bytes = 0;
    for (int i = 0; i < sorted.length; i++) {
      SortedAggregate.Rows rows = sorted[i];
      if (rows == null) {
        bytes += grouping.accumulators[i].add(stateIn(group, i), frame);
      } else {
        rows.add(numberOf(group), frame);
      }
    }
    if (bytes > 0) {
      memory.take(bytes);
    }
  }

  /**
   * Takes over the groups of other workers. A group that one has spilled may be in another's
   * memory, so all spilled rows are then added again.
   */
  void merge(List<GroupTable> others, Frame frame) {
    List<RowFile> spilled = takePartitions();
    for (GroupTable other : others) {
      other.groups.forEach((keys, group) -> {
        @Nullable Object[] own = groups.putIfAbsent(keys, group);
        for (int i = 0; own != null && i < sorted.length; i++) {
          grouping.accumulators[i].merge(stateIn(own, i), stateIn(group, i), frame.at(own, 0));
        }
      });
      frame.checkStatement();
      other.groups = Map.of();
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
      private Iterator<@Nullable Object[]> own = groups.values().iterator();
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
    RowSource rows = file.consume(frame);
    for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
      add(frame.at(row, 0));
    }
  }

  private @Nullable Object[] start(@Nullable Object[] keys, Frame frame) {
    @Nullable Object[] group = Arrays.copyOf(keys, keys.length + sorted.length + 1);
    for (int i = 0; i < sorted.length; i++) {
      group[keys.length + i] = sorted[i] == null ? grouping.accumulators[i].start(frame) : null;
    }
    group[group.length - 1] = groups.size();
    groups.put(new HashedRow(grouping.keyOrder, group), group);
    return group;
  }

  private @Nullable Object[] finish(@Nullable Object[] group, Frame frame) {
    @Nullable Object[] row = group.clone();
    frame.leaveRow();
    for (int i = 0; i < sorted.length; i++) {
      SortedAggregate.Rows rows = sorted[i];
      row[grouping.keys.length + i] = rows == null
          ? grouping.accumulators[i].result(stateIn(group, i), frame)
          : rows.result(numberOf(group), frame);
    }
    return row;
  }

  private void free() {
    groups = Map.of();
    lastGroup = null;
    memory.resize(0);
    merged.forEach(other -> other.resize(0));
  }

  private RowFile partition() {
    int hash = RowKeys.mix(RowKeys.mix(sought.hashCode() + level));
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
        + HashedRow.BYTES
        + (long) Accumulator.STATE_BYTES * sorted.length;
  }

  private Object stateIn(@Nullable Object[] group, int aggregate) {
    return requireNonNull(group[grouping.keys.length + aggregate]);
  }

  private static int numberOf(@Nullable Object[] group) {
    return (Integer) requireNonNull(group[group.length - 1]);
  }
}
