package dev.belfry.nbtree;

import static dev.belfry.testkit.IndexContract.key;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Settings;
import dev.belfry.spi.index.BuiltTree;
import dev.belfry.spi.index.LeafCursor;
import dev.belfry.spi.index.Snapshot;
import dev.belfry.spi.index.Store;
import dev.belfry.spi.index.Tree;
import dev.belfry.spi.index.TreeBuilder;
import dev.belfry.spi.index.Update;
import dev.belfry.testkit.SimulatedDisk;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Consumer;

/** A store on a simulated disk, with one tree whose keys are numbers and start their values. */
final class Numbers implements AutoCloseable {
  static final long TREE = 1;
  static final int VALUE_BYTES = 40;

  final SimulatedDisk disk;
  final Store store;
  private long versionNumber;

  private Numbers(SimulatedDisk disk, Store store) {
    this.disk = disk;
    this.store = store;
    try (Snapshot snapshot = store.snapshot()) {
      versionNumber = snapshot.versionNumber();
    }
  }

  static Numbers create(String cacheSize) {
    SimulatedDisk disk = new SimulatedDisk(1);
    Settings settings = Settings.defaults().with("belfry.cache_size", cacheSize);
    return new Numbers(disk, new NbtreePlugin().create(disk.root(), settings));
  }

  static Numbers open(SimulatedDisk disk) {
    return new Numbers(disk, new NbtreePlugin().open(disk.root(), Settings.defaults()));
  }

  static byte[] value(long number, int length) {
    return Arrays.copyOf(key(number), length);
  }

  /** Builds the tree from the numbers below {@code count}, and checkpoints. */
  Numbers load(int count) {
    try (BuiltTree built = build(count)) {
      commit(update -> update.attach(TREE, built));
    }
    checkpoint();
    return this;
  }

  BuiltTree build(int count) {
    try (TreeBuilder builder = store.build()) {
      byte[] entry = new byte[Long.BYTES + VALUE_BYTES];
      for (long number = 0; number < count; number++) {
        ByteBuffer.wrap(entry).putLong(number).putLong(number);
        builder.add(entry, 0, Long.BYTES, VALUE_BYTES);
      }
      return builder.finish();
    }
  }

  void commit(Consumer<Update> changes) {
    Update update = store.update(++versionNumber);
    changes.accept(update);
    update.finish().close();
  }

  void put(long number, int valueLength) {
    commit(update -> update.put(TREE, key(number), value(number, valueLength)));
  }

  void checkpoint() {
    try (Snapshot snapshot = store.snapshot()) {
      store.checkpoint(snapshot, new byte[0]);
    }
  }

  void compact() {
    try (Snapshot snapshot = store.snapshot()) {
      store.compact(snapshot, new byte[0]);
    }
  }

  void read(Consumer<Tree> reader) {
    try (Snapshot snapshot = store.snapshot()) {
      reader.accept(snapshot.tree(TREE));
    }
  }

  /** A statistic of the tree, which must be sound. */
  long shape(String name) {
    try (Snapshot snapshot = store.snapshot()) {
      assertThat(snapshot.tree(TREE).check()).isEmpty();
      return snapshot.tree(TREE).statistics().get(name);
    }
  }

  long statistic(String name) {
    return store.statistics().get(name);
  }

  /** Asserts that the cursor's leaf and those after it hold just what {@link #load} put there. */
  static void assertLoaded(LeafCursor cursor, int count) {
    long number = 0;
    while (true) {
      for (int entry = 0; entry < cursor.count(); entry++) {
        if (!Arrays.equals(cursor.value(entry), value(number++, VALUE_BYTES))) {
          throw new AssertionError("wrong value before entry " + number);
        }
      }
      if (cursor.nextLeafId() == LeafCursor.NO_LEAF) {
        assertThat(number).isEqualTo(count);
        return;
      }
      cursor.moveTo(cursor.nextLeafId());
    }
  }

  static void assertLoaded(Tree tree, int count) {
    try (LeafCursor cursor = tree.cursor()) {
      cursor.seek(new byte[0], 0);
      assertLoaded(cursor, count);
    }
  }

  @Override
  public void close() {
    store.close();
  }
}
