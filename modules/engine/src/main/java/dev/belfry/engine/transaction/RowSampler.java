package dev.belfry.engine.transaction;

import dev.belfry.api.Row;
import dev.belfry.scan.ScanControl;
import dev.belfry.spi.codec.StoredRow;
import dev.belfry.spi.codec.TableLayout;
import dev.belfry.spi.index.LeafCursor;
import dev.belfry.spi.index.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Picks rows from all over a table: one from each of equal stretches. Its place in the stretch
 * varies, or a column that repeats with the same period would seem to have one value.
 */
final class RowSampler {
  private final TableLayout layout;
  private final Tree tree;
  private final ScanControl control;
  private final SplittableRandom random = new SplittableRandom(0);
  private final List<Row> sample = new ArrayList<>();

  private RowSampler(TableLayout layout, Tree tree, ScanControl control) {
    this.layout = layout;
    this.tree = tree;
    this.control = control;
  }

  static List<Row> sample(TableLayout layout, Tree tree, int rows, ScanControl control) {
    RowSampler sampler = new RowSampler(layout, tree, control);
    if (rows > 0 && tree.size() > 0) {
      try (LeafCursor leaf = tree.cursor()) {
        if (Math.min(tree.size(), tree.statistics().getOrDefault("leaves", 1L)) <= rows) {
          sampler.readEveryLeaf(leaf, (int) Math.min(rows, tree.size()));
        } else {
          sampler.readSomeLeaves(leaf, rows);
        }
      }
    }
    return sampler.sample;
  }

  private void readEveryLeaf(LeafCursor leaf, int rows) {
    leaf.seek(new byte[0], 0);
    long passed = 0;
    for (int stretch = 0; stretch < rows; stretch++) {
      long wanted = placeIn(stretch, rows, tree.size());
      while (wanted >= passed + leaf.count()) {
        if (leaf.nextLeafId() == LeafCursor.NO_LEAF) {
          return; // the size of a tree with changes on top is only an upper bound
        }
        control.check();
        passed += leaf.count();
        leaf.moveTo(leaf.nextLeafId());
      }
      add(leaf, (int) (wanted - passed));
    }
  }

  private void readSomeLeaves(LeafCursor leaf, int rows) {
    List<byte[]> starts = new ArrayList<>(tree.splitKeys(null, null, rows));
    starts.add(0, new byte[0]);
    for (int part = 0; part < starts.size(); part++) {
      control.check();
      leaf.seek(starts.get(part), starts.get(part).length);
      long due = (part + 1L) * rows / starts.size() - sample.size();
      int taken = (int) Math.min(due, leaf.count());
      for (int stretch = 0; stretch < taken; stretch++) {
        add(leaf, (int) placeIn(stretch, taken, leaf.count()));
      }
    }
  }

  private long placeIn(int stretch, int stretches, long entries) {
    return random.nextLong(stretch * entries / stretches, (stretch + 1) * entries / stretches);
  }

  private void add(LeafCursor leaf, int entry) {
    sample.add(new StoredRow(layout, leaf.key(entry), leaf.value(entry)));
  }
}
