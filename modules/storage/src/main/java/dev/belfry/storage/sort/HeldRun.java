package dev.belfry.storage.sort;

import java.util.ArrayDeque;
import java.util.Queue;

/** A sorted run that lies in memory in its order, so that a merge reads it straight through. */
final class HeldRun extends EntrySource {
  /** Small enough to be an ordinary object for the collector. */
  private static final int BLOCK_BYTES = 64 << 10;

  private final Queue<EntryBlock> blocks = new ArrayDeque<>();
  private int blockLength;
  private int nextEntry;

  /** Copies entries that take {@code packedBytes} in all. */
  HeldRun(EntrySource entries, int packedBytes) {
    int blockBytes = Math.min(BLOCK_BYTES, packedBytes);
    EntryBlock block = null;
    while (entries.next()) {
      if (block == null || !block.hasRoomFor(entries.keyLength + entries.valueLength)) {
        block = new EntryBlock(blockBytes, blockBytes);
        blocks.add(block);
      }
      block.add(entries.bytes, entries.offset, entries.keyLength, entries.valueLength);
    }
  }

  /** The memory that it holds before it is read. */
  long heldBytes() {
    return blocks.stream().mapToLong(block -> block.bytes().length).sum();
  }

  @Override
  public boolean next() {
    if (nextEntry == blockLength) {
      EntryBlock block = blocks.poll();
      if (block == null) {
        return false;
      }
      bytes = block.bytes();
      blockLength = block.used();
      nextEntry = 0;
    }
    nextEntry = PackedEntry.show(this, bytes, nextEntry);
    return true;
  }
}
