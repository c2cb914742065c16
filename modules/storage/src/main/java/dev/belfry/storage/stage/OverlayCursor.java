package dev.belfry.storage.stage;

import static java.util.Objects.requireNonNull;

import dev.belfry.spi.index.LeafCursor;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Walks the leaves of an {@link OverlayTree}. The staged changes are cut into chunks by rank, and a
 * leaf here is the part of the key space that one base leaf and one chunk share. So every leaf is
 * small however much is staged, and its id, which holds both numbers, means the same to all
 * cursors.
 */
final class OverlayCursor implements LeafCursor {
  private static final int CHANGES_PER_CHUNK = 32;
  private static final int CHUNK_BITS = Long.numberOfLeadingZeros(LEAF_ID_LIMIT);

  private final LeafCursor base;
  private final StagedEntries staged;
  private final int lastChunk;
  private final MergedLeaf leaf = new MergedLeaf();
  private long leafId = NO_LEAF;
  private long nextLeafId = NO_LEAF;
  private long previousLeafId = NO_LEAF;
  private byte @Nullable [] lowKey;
  private byte @Nullable [] highKey;

  OverlayCursor(LeafCursor base, StagedEntries staged) {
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
    load((int) (id & ((1 << CHUNK_BITS) - 1)));
  }

  private static int chunkOfLast(int changes) {
    return Math.max(0, changes - 1) / CHANGES_PER_CHUNK;
  }

  private void load(int chunk) {
    leafId = idOf(base.leafId(), chunk);
    findLowEnd(chunk);
    findHighEnd(chunk);
    int count = base.count();
    leaf.merge(
        base,
        lowKey == null ? 0 : base.lowerBound(lowKey, lowKey.length, 0, count),
        highKey == null ? count : base.lowerBound(highKey, highKey.length, 0, count),
        staged,
        lowKey == null ? 0 : staged.rank(lowKey, lowKey.length),
        highKey == null ? staged.size() : staged.rank(highKey, highKey.length));
  }

  /** The leaf starts where the later of base leaf and chunk does; that one changes to its left. */
  private void findLowEnd(int chunk) {
    byte[] baseLow = base.lowKey();
    byte[] chunkLow = chunk == 0 ? null : firstKeyOf(chunk);
    int order = Arrays.compareUnsigned(baseLow, chunkLow); // null, the open end, sorts first
    lowKey = order >= 0 ? baseLow : chunkLow;
    previousLeafId = lowKey == null
        ? NO_LEAF
        : idOf(order >= 0 ? base.previousLeafId() : base.leafId(), order <= 0 ? chunk - 1 : chunk);
  }

  private void findHighEnd(int chunk) {
    byte[] baseHigh = base.highKey();
    byte[] chunkHigh = chunk == lastChunk ? null : firstKeyOf(chunk + 1);
    int order = Arrays.compareUnsigned(baseHigh, chunkHigh);
    if (baseHigh == null || chunkHigh == null) {
      order = -order; // here the open end sorts last
    }
    highKey = order <= 0 ? baseHigh : chunkHigh;
    nextLeafId = highKey == null
        ? NO_LEAF
        : idOf(order <= 0 ? base.nextLeafId() : base.leafId(), order >= 0 ? chunk + 1 : chunk);
  }

  private byte[] firstKeyOf(int chunk) {
    return staged.at(chunk * CHANGES_PER_CHUNK).key();
  }

  private static long idOf(long baseLeafId, int chunk) {
    return baseLeafId << CHUNK_BITS | chunk;
  }

  @Override
  public long leafId() {
    return leafId;
  }

  @Override
  public long nextLeafId() {
    return nextLeafId;
  }

  @Override
  public long previousLeafId() {
    return previousLeafId;
  }

  @Override
  public byte @Nullable [] lowKey() {
    return lowKey == null ? null : lowKey.clone();
  }

  @Override
  public byte @Nullable [] highKey() {
    return highKey == null ? null : highKey.clone();
  }

  @Override
  public int locate(byte[] key, int length) {
    return LeafCursor.locateBetween(lowKey, highKey, key, length);
  }

  @Override
  public int count() {
    return leaf.count();
  }

  @Override
  public int lowerBound(byte[] key, int length, int from, int to) {
    return leaf.lowerBound(key, length, from, to);
  }

  @Override
  public byte[] bytes() {
    return leaf.bytes();
  }

  @Override
  public int prefixOffset() {
    return 0;
  }

  @Override
  public int prefixLength() {
    return 0;
  }

  @Override
  public int suffixOffset(int entry) {
    return leaf.keyOffset(entry);
  }

  @Override
  public int suffixLength(int entry) {
    return leaf.keyLength(entry);
  }

  @Override
  public int valueOffset(int entry) {
    return leaf.valueOffset(entry);
  }

  @Override
  public int valueLength(int entry) {
    return leaf.valueLength(entry);
  }

  @Override
  public byte[] value(int entry) {
    int offset = valueOffset(entry);
    if (offset >= 0) {
      return Arrays.copyOfRange(bytes(), offset, offset + valueLength(entry));
    }
    int origin = leaf.origin(entry);
    return origin >= 0
        ? base.value(origin)
        : requireNonNull(staged.at(~origin).value()).clone();
  }

  @Override
  public void close() {
    base.close();
  }
}
