package dev.belfry.storage.stage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Settings;
import dev.belfry.spi.index.IndexPlugin;
import dev.belfry.spi.index.LeafCursor;
import dev.belfry.spi.index.Snapshot;
import dev.belfry.spi.index.Store;
import dev.belfry.spi.index.Tree;
import dev.belfry.spi.index.Update;
import dev.belfry.testkit.SimulatedDisk;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.ServiceLoader;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class OverlayTreeTest {
  private static final Settings TINY_LEAVES = Settings.defaults()
      .with("belfry.memory_leaf_entries", "5")
      .with("belfry.nbtree_page_entries", "5");

  private final TreeMap<byte[], byte[]> model = new TreeMap<>(Arrays::compareUnsigned);
  private SplittableRandom random;

  @Test
  void leavesDivideTheMergedEntriesWhereverTheyAreEntered() {
    for (IndexPlugin plugin : ServiceLoader.load(IndexPlugin.class)) {
      for (long seed = 0; seed < 20; seed++) {
        random = new SplittableRandom(seed);
        model.clear();
        try (Store store = plugin.create(new SimulatedDisk(seed).root(), TINY_LEAVES);
            Snapshot base = fill(store.update(1), seed % 4 == 0 ? 0 : random.nextInt(300))) {
          verify(OverlayTree.of(base.tree(1), stage(1 + random.nextInt(400))), seed);
        }
      }
    }
    assertThat(random).as("some plugin was tried").isNotNull();
  }

  @Test
  void layersDoTheSameUnderAnOverlayAndMergedIntoOne() {
    for (IndexPlugin plugin : ServiceLoader.load(IndexPlugin.class)) {
      for (long seed = 0; seed < 20; seed++) {
        random = new SplittableRandom(seed);
        model.clear();
        try (Store store = plugin.create(new SimulatedDisk(seed).root(), TINY_LEAVES);
            Snapshot base = fill(store.update(1), seed % 4 == 0 ? 0 : random.nextInt(300));
            Snapshot changes = fillLayers(store.update(2))) {
          List<Layer> layers = LongStream.range(2, 6)
              .mapToObj(id -> new Layer(changes.tree(id), id % 2 == 0, Layer.NO_STAMP))
              .toList();
          Tree layered = LayeredTree.of(base.tree(1), layers);
          verify(layered, seed);
          verify(LayeredTree.of(base.tree(1), List.of(LayeredTree.merge(layers))), seed);
          verify(OverlayTree.of(layered, stage(1 + random.nextInt(200))), seed);
        }
      }
    }
  }

  /** Those with even ids are marked. */
  private Snapshot fillLayers(Update update) {
    for (long id = 2; id < 6; id++) {
      for (int left = random.nextInt(150); left > 0; left--) {
        byte[] key = randomKey();
        byte[] value = randomValue();
        if (id % 2 == 0 && random.nextInt(3) == 0) {
          model.remove(key);
          update.put(id, key, new byte[0]);
        } else {
          model.put(key, value);
          update.put(id, key, id % 2 == 0 ? Arrays.copyOf(value, value.length + 1) : value);
        }
      }
    }
    return update.finish();
  }

  private Snapshot fill(Update update, int count) {
    for (int i = 0; i < count; i++) {
      byte[] key = randomKey();
      model.put(key, randomValue());
      update.put(1, key, model.get(key));
    }
    return update.finish();
  }

  private StagedEntries stage(int count) {
    StagedEntries staged = StagedEntries.EMPTY;
    for (int i = 0; i < count; i++) {
      Change change = new Change(randomKey(), random.nextInt(3) == 0 ? null : randomValue());
      model.compute(change.key(), (key, old) -> change.value());
      staged = staged.with(change);
    }
    return staged;
  }

  private void verify(Tree tree, long seed) {
    assertThat(Trees.count(tree)).as("seed %d", seed).isEqualTo(model.size());
    List<Long> leaves = new ArrayList<>();
    List<byte[]> keys = new ArrayList<>();
    try (LeafCursor leaf = tree.cursor();
        LeafCursor other = tree.cursor()) {
      for (leaf.seek(new byte[0], 0); ; leaf.moveTo(leaf.nextLeafId())) {
        assertThat(leaf.previousLeafId())
            .isEqualTo(leaves.isEmpty() ? LeafCursor.NO_LEAF : leaves.get(leaves.size() - 1));
        leaves.add(leaf.leafId());
        for (int entry = 0; entry < leaf.count(); entry++) {
          byte[] key = leaf.key(entry);
          keys.add(key);
          assertThat(leaf.value(entry)).isEqualTo(model.get(key)).isEqualTo(tree.get(key));
          assertThat(leaf.locate(key, key.length)).isZero();
          other.seek(key, key.length);
          assertThat(other.leafId()).as("seed %d", seed).isEqualTo(leaf.leafId());
        }
        byte[] high = leaf.highKey();
        if (high == null) {
          break;
        }
        other.seekBefore(high, high.length);
        assertThat(other.leafId()).isEqualTo(leaf.leafId());
        other.seek(high, high.length);
        assertThat(other.leafId()).isEqualTo(leaf.nextLeafId());
        assertThat(other.lowKey()).isEqualTo(high);
      }
      other.seekLast();
      assertThat(other.leafId()).isEqualTo(leaf.leafId());
    }
    assertThat(keys).as("seed %d", seed).containsExactlyElementsOf(model.keySet());
  }

  private byte[] randomKey() {
    byte[] key = new byte[1 + random.nextInt(4)];
    for (int i = 0; i < key.length; i++) {
      key[i] = (byte) (random.nextInt(5) * 60);
    }
    return key;
  }

  private byte[] randomValue() {
    byte[] value = new byte[random.nextInt(20) == 0 ? 9000 : random.nextInt(10)];
    random.nextBytes(value);
    return value;
  }
}
