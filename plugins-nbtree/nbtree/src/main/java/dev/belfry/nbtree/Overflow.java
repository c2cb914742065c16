package dev.belfry.nbtree;

import java.util.Arrays;

/**
 * Values that are too long for a leaf. The cell holds {@code first page id:4 length:4}, and each
 * page of the chain holds {@code next page id:4} and then data.
 */
final class Overflow {
  private static final int REFERENCE_BYTES = 8;
  private static final int DATA_AT = Integer.BYTES;
  private static final int DATA_BYTES = Page.BYTES - DATA_AT;

  /** Takes the pages of a new chain. */
  interface Sink {
    int newPageId();

    /** Copies a page. */
    void store(int pageId, byte[] page);
  }

  private Overflow() {}

  static boolean isNeeded(int keyLength, int valueLength) {
    return keyLength + valueLength > Page.MAX_INLINE_BYTES;
  }

  /** Stores a value by way of a scratch page, and returns the reference for its cell. */
  static byte[] write(Sink sink, byte[] scratch, byte[] value, int at, int length) {
    byte[] reference = new byte[REFERENCE_BYTES];
    int pageId = sink.newPageId();
    Page.setInt(reference, 0, pageId);
    Page.setInt(reference, Integer.BYTES, length);
    for (int done = 0; done < length; done += DATA_BYTES) {
      int count = Math.min(DATA_BYTES, length - done);
      int next = done + count < length ? sink.newPageId() : Page.NONE;
      Page.setInt(scratch, 0, next);
      System.arraycopy(value, at + done, scratch, DATA_AT, count);
      Arrays.fill(scratch, DATA_AT + count, Page.BYTES, (byte) 0);
      sink.store(pageId, scratch);
      pageId = next;
    }
    return reference;
  }

  static byte[] read(PageReader pages, byte[] leaf, int referenceAt) {
    byte[] value = new byte[length(leaf, referenceAt)];
    int pageId = firstPage(leaf, referenceAt);
    for (int done = 0; done < value.length; done += DATA_BYTES) {
      Image image = pages.pin(pageId);
      System.arraycopy(
          image.bytes(), DATA_AT, value, done, Math.min(DATA_BYTES, value.length - done));
      pageId = nextPage(image.bytes());
      image.unpin();
    }
    return value;
  }

  static int firstPage(byte[] leaf, int referenceAt) {
    return Page.getInt(leaf, referenceAt);
  }

  static int length(byte[] leaf, int referenceAt) {
    return Page.getInt(leaf, referenceAt + Integer.BYTES);
  }

  static int pageCount(byte[] leaf, int referenceAt) {
    return (length(leaf, referenceAt) + DATA_BYTES - 1) / DATA_BYTES;
  }

  static int nextPage(byte[] page) {
    return Page.getInt(page, 0);
  }
}
