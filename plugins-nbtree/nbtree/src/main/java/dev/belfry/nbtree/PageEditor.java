package dev.belfry.nbtree;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives the updater its own copies of pages, each made once per version, and lists what they
 * supersede. The arrays that it returns stay valid until {@link #release}.
 */
final class PageEditor {
  private final PageCache cache;
  private final List<Image> pinned = new ArrayList<>();
  private final List<Image> neverPublished = new ArrayList<>();
  private final byte[] scratch = new byte[Page.BYTES];

  private PageReader reader;
  private TreeState state = new TreeState(0);
  private @Nullable VersionLink retired;

  PageEditor(PageCache cache) {
    this.cache = cache;
    reader = new PageReader(cache, new PageTable(0), 0);
  }

  /** Turns to a tree in the version being made, and gives it an empty leaf if it is new. */
  void select(PageTable table, long version) {
    if (reader.table() == table && reader.version() == version) {
      return;
    }
    reader = new PageReader(cache, table, version);
    TreeState current = table.state(version);
    if (current != null && current.version == version) {
      state = current;
      return;
    }
    state = current == null ? new TreeState(version) : current.copyFor(version);
    retire(table.pushState(state));
    if (current == null) {
      state.root = newPageId();
      Page.formatEmpty(create(state.root));
    }
  }

  PageReader reader() {
    return reader;
  }

  TreeState state() {
    return state;
  }

  byte[] read(int pageId) {
    return pin(pageId).bytes();
  }

  byte[] write(int pageId) {
    Image image = pin(pageId);
    if (image.version != reader.version()) {
      byte[] copy = create(pageId);
      System.arraycopy(image.bytes(), 0, copy, 0, Page.BYTES);
      return copy;
    }
    if (image.location != Location.NONE) {
      // It was evicted earlier in this update, and what was written then is about to be stale.
      cache.relocate(image, Location.NONE);
    }
    return image.bytes();
  }

  int newPageId() {
    state.pages++;
    return reader.table().newPageId();
  }

  /** A page with arbitrary contents, for an id that has none in this version. */
  byte[] create(int pageId) {
    Image image = install(pageId);
    pinned.add(image);
    return image.bytes();
  }

  void free(int pageId) {
    state.pages--;
    VersionLink previous = reader.table().push(pageId, new Tombstone(reader.version()));
    retire(previous);
    if (previous instanceof Image image && image.version == reader.version()) {
      neverPublished.add(image);
    }
  }

  /** Stores a long value, and returns the reference for its cell. */
  byte[] writeOverflow(byte[] value) {
    Overflow.Sink sink = new Overflow.Sink() {
      @Override
      public int newPageId() {
        return PageEditor.this.newPageId();
      }

      @Override
      public void store(int pageId, byte[] page) {
        Image image = install(pageId);
        System.arraycopy(page, 0, image.bytes(), 0, Page.BYTES);
        image.unpin();
      }
    };
    return Overflow.write(sink, scratch, value, 0, value.length);
  }

  void freeOverflow(byte[] leaf, int referenceAt) {
    for (int pageId = Overflow.firstPage(leaf, referenceAt); pageId != Page.NONE; ) {
      Image image = reader.pin(pageId);
      int next = Overflow.nextPage(image.bytes());
      image.unpin();
      free(pageId);
      pageId = next;
    }
  }

  /** Ends one change, so that even the pages of an unfinished update can be evicted. */
  void release() {
    pinned.forEach(Image::unpin);
    pinned.clear();
    if (!neverPublished.isEmpty()) {
      neverPublished.forEach(cache::discard);
      neverPublished.clear();
    }
  }

  /** Notes something that only the versions before this one may need. */
  void retire(@Nullable VersionLink link) {
    if (link != null) {
      link.nextRetired = retired;
      retired = link;
    }
  }

  @Nullable
  VersionLink takeRetired() {
    VersionLink list = retired;
    retired = null;
    return list;
  }

  private Image pin(int pageId) {
    Image image = reader.pin(pageId);
    pinned.add(image);
    return image;
  }

  private Image install(int pageId) {
    Image image = cache.create(reader.version());
    retire(reader.table().push(pageId, image));
    return image;
  }
}
