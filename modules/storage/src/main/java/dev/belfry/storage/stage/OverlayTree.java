package dev.belfry.storage.stage;

import static com.google.common.base.Preconditions.checkArgument;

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
    checkArgument(staged.size() <= OverlayCursor.MAX_CHANGES, "%s changes", staged.size());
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
    return new OverlayCursor(this, base.cursor(), staged);
  }

  @Override
  public LeafCursor onePassCursor() {
    return new OverlayCursor(this, base.onePassCursor(), staged);
  }

  /** Unlike a store's, only an upper bound. {@link Trees#count} is exact. */
  @Override
  public long size() {
    return base.size() + staged.size();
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
