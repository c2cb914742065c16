package dev.belfry.scan;

import dev.belfry.api.Aggregate;
import dev.belfry.api.Column;
import dev.belfry.scan.Accumulator.Input;
import dev.belfry.spi.codec.Entries;
import dev.belfry.spi.codec.EntryBuffer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One worker's aggregates, by group. With no columns to group by there is always one group. */
final class GroupTable implements Consumer<Entries> {
  /** The heap that a group takes with its result, besides its key's bytes and its columns. */
  private static final int GROUP_BYTES = 272;

  private static final int COLUMN_BYTES = 64;

  private final List<Input> by = new ArrayList<>();
  private final List<Input> inputs = new ArrayList<>();
  private final List<Supplier<Accumulator>> factories = new ArrayList<>();
  private final Map<GroupKey, Group> groups = new HashMap<>();
  private final LongConsumer reserve;
  private final EntryBuffer form = new EntryBuffer();
  private final GroupKey probe = new GroupKey();
  private final @Nullable Group onlyGroup;

  /** {@code reserve} is told the bytes of each new group, and throws if they are too many. */
  GroupTable(
      ScanPlan plan,
      List<? extends Column<?>> columns,
      List<? extends Aggregate<?>> aggregates,
      LongConsumer reserve) {
    this.reserve = reserve;
    for (Column<?> column : columns) {
      Input input = input(plan, column);
      input.requireOrder();
      by.add(input);
    }
    for (Aggregate<?> aggregate : aggregates) {
      Input input = aggregate.column().map(column -> input(plan, column)).orElse(null);
      factories.add(Accumulator.factory(aggregate.function(), input));
    }
    onlyGroup = by.isEmpty() ? new Group(probe, new Object[0]) : null;
    if (onlyGroup != null) {
      groups.put(probe, onlyGroup);
    }
  }

  /** Neighbours often share a group, so each run of them is added at once. */
  @Override
  public void accept(Entries entries) {
    for (int i = 0; i < inputs.size(); i++) {
      inputs.get(i).startBatch();
    }
    if (onlyGroup != null) {
      onlyGroup.add(entries, 0, entries.count());
      return;
    }
    loadProbe(entries, 0);
    Group group = findGroup(entries, 0);
    int from = 0;
    for (int i = 1; i < entries.count(); i++) {
      loadProbe(entries, i);
      if (!probe.equals(group.key)) {
        group.add(entries, from, i);
        group = findGroup(entries, i);
        from = i;
      }
    }
    group.add(entries, from, entries.count());
  }

  /** Takes over another worker's groups. */
  void merge(GroupTable other) {
    for (Group theirs : other.groups.values()) {
      Group ours = groups.putIfAbsent(theirs.key, theirs);
      for (int i = 0; ours != null && i < ours.accumulators.length; i++) {
        ours.accumulators[i].merge(theirs.accumulators[i]);
      }
    }
  }

  /** For each group, its values and then its aggregates. */
  List<List<@Nullable Object>> results() {
    List<List<@Nullable Object>> results = new ArrayList<>(groups.size());
    for (Group group : groups.values()) {
      @Nullable Object[] row = Arrays.copyOf(group.values, by.size() + factories.size());
      for (int i = 0; i < factories.size(); i++) {
        row[by.size() + i] = group.accumulators[i].result();
      }
      results.add(Collections.unmodifiableList(Arrays.asList(row)));
    }
    return results;
  }

  private Input input(ScanPlan plan, Column<?> column) {
    Input fresh = new Input(plan.outputField(column));
    for (Input input : inputs) {
      if (input.field.equals(fresh.field)) {
        return input;
      }
    }
    inputs.add(fresh);
    return fresh;
  }

  private void loadProbe(Entries entries, int entry) {
    form.clear();
    for (int i = 0; i < by.size(); i++) {
      Input input = by.get(i);
      input.field.writeKey(entries, entry, input.order, form);
    }
    probe.bytes = form.bytes();
    probe.length = form.length();
  }

  private Group findGroup(Entries entries, int entry) {
    Group group = groups.get(probe);
    if (group == null) {
      reserve.accept(
          GROUP_BYTES + 2L * probe.length + (long) COLUMN_BYTES * (by.size() + factories.size()));
      GroupKey key = new GroupKey();
      key.bytes = form.toArray();
      key.length = key.bytes.length;
      @Nullable Object[] values = new Object[by.size()];
      for (int i = 0; i < values.length; i++) {
        values[i] = by.get(i).field.get(entries, entry);
      }
      group = new Group(key, values);
      groups.put(key, group);
    }
    return group;
  }

  private final class Group {
    private final GroupKey key;
    private final @Nullable Object[] values;
    private final Accumulator[] accumulators = new Accumulator[factories.size()];

    Group(GroupKey key, @Nullable Object[] values) {
      this.key = key;
      this.values = values;
      Arrays.setAll(accumulators, i -> factories.get(i).get());
    }

    void add(Entries entries, int from, int to) {
      for (Accumulator accumulator : accumulators) {
        accumulator.add(entries, from, to);
      }
    }
  }

  /** The key forms of a group's values. Comparable, so that colliding hashes stay cheap. */
  private static final class GroupKey implements Comparable<GroupKey> {
    /** Odd and large, since with 31 neighbouring integers' bytes would collide. */
    private static final int MULTIPLIER = 0x9e3779b1;

    private byte[] bytes = KeyBound.BOTTOM;
    private int length;

    @Override
    public int compareTo(GroupKey other) {
      return Arrays.compareUnsigned(bytes, 0, length, other.bytes, 0, other.length);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof GroupKey that
          && Arrays.equals(bytes, 0, length, that.bytes, 0, that.length);
    }

    @Override
    public int hashCode() {
      int hash = 0;
      int at = 0;
      for (ByteBuffer words = ByteBuffer.wrap(bytes); at + Long.BYTES <= length; at += Long.BYTES) {
        hash = MULTIPLIER * hash + Long.hashCode(words.getLong(at) * MULTIPLIER);
      }
      for (; at < length; at++) {
        hash = MULTIPLIER * hash + bytes[at];
      }
      return hash;
    }
  }
}
