package dev.belfry.storage.stage;

import dev.belfry.spi.index.LeafCursor;
import dev.belfry.spi.index.Tree;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A committed tree as a transaction sees it, with its staged changes on top. */
public final class OverlayTree implements Tree {
  private final Tree base;
  private final StagedEntries staged;

  private OverlayTree(Tree base, StagedEntries staged) {
    this.base = base;
    this.staged = staged;
  }

  public static Tree of(Tree base, StagedEntries staged) {
    return staged.size() == 0 ? base : new OverlayTree(base, staged);
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    Change change = staged.find(key);
    return change == null ? base.get(key) : change.value();
  }

  @Override
  public LeafCursor cursor() {
    return new OverlayCursor(base.cursor(), staged);
  }

  @Override
  public LeafCursor onePassCursor() {
    return new OverlayCursor(base.onePassCursor(), staged);
  }

  /** Unlike a store's, this costs a look-up per staged change. */
  @Override
  public long size() {
    long[] size = {base.size()};
    staged.forEach(change ->
        size[0] += (change.value() == null ? 0 : 1) - (base.get(change.key()) == null ? 0 : 1));
    return size[0];
  }

  @Override
  public long estimate(byte @Nullable [] low, byte @Nullable [] high) {
    int from = low == null ? 0 : staged.rank(low, low.length);
    int to = high == null ? staged.size() : staged.rank(high, high.length);
    return base.estimate(low, high) + Math.max(0, to - from);
  }

  @Override
  public List<byte[]> splitKeys(byte @Nullable [] low, byte @Nullable [] high, int parts) {
    return base.splitKeys(low, high, parts);
  }

  @Override
  public Map<String, Long> statistics() {
    return base.statistics();
  }

  @Override
  public List<String> check() {
    return base.check();
  }
}
