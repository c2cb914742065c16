package dev.belfry.storage.stage;

import static java.util.Objects.requireNonNull;

import dev.belfry.spi.index.LeafCursor;
import dev.belfry.spi.index.Tree;
import java.util.Arrays;

/**
 * Walks the leaves of an {@link OverlayTree}. The staged changes are cut into chunks by rank, and a
 * leaf here is the part of the key space that one base leaf and one chunk share. So every leaf is
 * small however much is staged, and its id, which holds both numbers, means the same to all
 * cursors.
 */
final class OverlayCursor extends CopiedLeaf {
  private static final int CHANGES_PER_CHUNK = 32;

  /** What the id of a layered tree's leaf leaves free. */
  private static final int CHUNK_BITS =
      Long.numberOfLeadingZeros(LEAF_ID_LIMIT) - LayeredCursor.LAYER_BITS;

  static final int MAX_CHANGES = CHANGES_PER_CHUNK << CHUNK_BITS;

  private static final int MAX_COPIED_VALUE_BYTES = 2048;

  private final Tree whole;
  private final LeafCursor base;
  private final StagedEntries staged;
  private final int lastChunk;

  /** Below zero if the chunk alone starts at the low key, and above if the base leaf alone does. */
  private int lowOrder;

  private int nextBaseEntry;

  OverlayCursor(Tree whole, LeafCursor base, StagedEntries staged) {
    this.whole = whole;
    this.base = base;
    this.staged = staged;
    this.lastChunk = (staged.size() - 1) / CHANGES_PER_CHUNK;
  }

  @Override
  public void seek(byte[] key, int length) {
    base.seek(key, length);
    // With a zero byte appended, the rank also counts a change to the key itself.
    byte[] successor = Arrays.copyOf(key, length + 1);
    successor[length] = 0;
    load(chunkOfLast(staged.rank(successor, length + 1)));
  }

  @Override
  public void seekBefore(byte[] key, int length) {
    base.seekBefore(key, length);
    load(chunkOfLast(staged.rank(key, length)));
  }

  @Override
  public void seekLast() {
    base.seekLast();
    load(lastChunk);
  }

  @Override
  public void moveTo(long id) {
    base.moveTo(id >>> CHUNK_BITS);
    load(chunkOf(id));
  }

  @Override
  public long previousLeafId() {
    int chunk = chunkOf(leafId);
    return lowKey == null
        ? NO_LEAF
        : idOf(
            lowOrder >= 0 ? base.previousLeafId() : base.leafId(),
            lowOrder <= 0 ? chunk - 1 : chunk);
  }

  @Override
  byte[] fetch(byte[] key) {
    return requireNonNull(whole.get(key)).clone();
  }

  @Override
  public void close() {
    base.close();
  }

  private void load(int chunk) {
    leafId = idOf(base.leafId(), chunk);
    findLowEnd(chunk);
    findHighEnd(chunk);
    clear();
    nextBaseEntry = startIn(base);
    int baseEnd = endIn(base);
    staged.forEach(
        lowKey == null ? 0 : staged.rank(lowKey, lowKey.length),
        highKey == null ? staged.size() : staged.rank(highKey, highKey.length),
        change -> merge(change, baseEnd));
    copyBaseEntries(baseEnd);
  }

  /** The leaf starts where the later of base leaf and chunk does; that one changes to its left. */
  private void findLowEnd(int chunk) {
    byte[] baseLow = base.lowKey();
    byte[] chunkLow = chunk == 0 ? null : firstKeyOf(chunk);
    lowOrder = Arrays.compareUnsigned(baseLow, chunkLow); // null, the open end, sorts first
    lowKey = lowOrder >= 0 ? baseLow : chunkLow;
  }

  private void findHighEnd(int chunk) {
    byte[] baseHigh = base.highKey();
    byte[] chunkHigh = chunk == lastChunk ? null : firstKeyOf(chunk + 1);
    int order = compareHighKeys(baseHigh, chunkHigh);
    highKey = order <= 0 ? baseHigh : chunkHigh;
    nextLeafId = highKey == null
        ? NO_LEAF
        : idOf(order <= 0 ? base.nextLeafId() : base.leafId(), order >= 0 ? chunk + 1 : chunk);
  }

  private void merge(Change change, int baseEnd) {
    byte[] key = change.key();
    copyBaseEntries(base.lowerBound(key, key.length, nextBaseEntry, baseEnd));
    if (nextBaseEntry < baseEnd && Arrays.equals(base.key(nextBaseEntry), key)) {
      nextBaseEntry++;
    }
    byte[] value = change.value();
    if (value != null) {
      add(key, value, value.length <= MAX_COPIED_VALUE_BYTES);
    }
  }

  private void copyBaseEntries(int end) {
    for (; nextBaseEntry < end; nextBaseEntry++) {
      copy(base, nextBaseEntry, base.valueLength(nextBaseEntry));
    }
  }

  private byte[] firstKeyOf(int chunk) {
    return staged.at(chunk * CHANGES_PER_CHUNK).key();
  }

  private static int chunkOfLast(int changes) {
    return Math.max(0, changes - 1) / CHANGES_PER_CHUNK;
  }

  private static int chunkOf(long leafId) {
    return (int) (leafId & ((1 << CHUNK_BITS) - 1));
  }

  private static long idOf(long baseLeafId, int chunk) {
    return baseLeafId << CHUNK_BITS | chunk;
  }
}
