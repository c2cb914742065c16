package dev.belfry.testkit;

import java.util.Arrays;

/** The bytes of a simulated file, in chunks that never change, so that copies share them. */
final class FileContent {
  private static final int CHUNK_BYTES = 4096;
  private static final byte[] ZEROS = new byte[CHUNK_BYTES];

  /** The position of the first chunk, which is not zero for a {@link #part}. */
  private final long base;

  private byte[][] chunks;
  private long size;

  FileContent() {
    this(0, new byte[0][], 0);
  }

  private FileContent(long base, byte[][] chunks, long size) {
    this.base = base;
    this.chunks = chunks;
    this.size = size;
  }

  long size() {
    return size;
  }

  FileContent copy() {
    return new FileContent(base, chunks.clone(), size);
  }

  /** A copy that may be read only within a range. */
  FileContent part(long from, long to) {
    return new FileContent(
        from - from % CHUNK_BYTES, Arrays.copyOfRange(chunks, index(from), index(to - 1) + 1), to);
  }

  void read(long position, byte[] target, int offset, int length) {
    for (long at = position, end = position + length; at < end; at += span(at, end)) {
      System.arraycopy(
          chunks[index(at)], within(at), target, offset + (int) (at - position), span(at, end));
    }
  }

  void write(long position, byte[] source, int offset, int length) {
    growTo(position + length);
    for (long at = position, end = position + length; at < end; at += span(at, end)) {
      patch(at, source, offset + (int) (at - position), span(at, end));
    }
  }

  /** Takes a range from the same place in another content. */
  void take(FileContent source, long from, long to) {
    growTo(to);
    for (long at = from; at < to; at += span(at, to)) {
      byte[] chunk = source.chunks[source.index(at)];
      if (span(at, to) == CHUNK_BYTES) {
        chunks[index(at)] = chunk;
      } else {
        patch(at, chunk, within(at), span(at, to));
      }
    }
  }

  void growTo(long newSize) {
    int needed = index(newSize + CHUNK_BYTES - 1);
    int had = chunks.length;
    if (needed > had) {
      chunks = Arrays.copyOf(chunks, Math.max(needed, had + had / 2));
      Arrays.fill(chunks, had, chunks.length, ZEROS);
    }
    size = Math.max(size, newSize);
  }

  void truncate(long newSize) {
    if (newSize < size) {
      patch(newSize, ZEROS, 0, CHUNK_BYTES - within(newSize));
      chunks = Arrays.copyOf(chunks, index(newSize) + 1);
      size = newSize;
    }
  }

  private void patch(long position, byte[] source, int offset, int length) {
    byte[] chunk = chunks[index(position)].clone();
    System.arraycopy(source, offset, chunk, within(position), length);
    chunks[index(position)] = chunk;
  }

  private int index(long position) {
    return (int) ((position - base) / CHUNK_BYTES);
  }

  private static int within(long position) {
    return (int) (position % CHUNK_BYTES);
  }

  private static int span(long position, long end) {
    return (int) Math.min(end - position, CHUNK_BYTES - within(position));
  }
}
