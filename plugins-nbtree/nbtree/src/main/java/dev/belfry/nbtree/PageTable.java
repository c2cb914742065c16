package dev.belfry.nbtree;

import java.util.BitSet;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The history of one tree: of its state, and of the page behind each id. One thread at a time
 * changes it, by release stores, while any thread reads.
 */
final class PageTable {
  /** No snapshot before this version reads it. */
  final long firstVersion;

  private final BitSet freeIds = new BitSet();
  private volatile AtomicReferenceArray<@Nullable VersionLink> pages =
      new AtomicReferenceArray<>(4);
  private volatile @Nullable VersionLink states;
  private volatile int idLimit;

  /** Any reader may replace them. A tree that serves no gets keeps these empty ones. */
  private LeafGuesses guesses = LeafGuesses.NONE;

  PageTable(long firstVersion) {
    this.firstVersion = firstVersion;
  }

  /** The table of a checkpoint's tree, as version 0, with no page in memory. */
  static PageTable restore(Catalog.SavedTree saved, SlotMap slots) {
    PageTable table = new PageTable(0);
    table.pages = new AtomicReferenceArray<>(saved.locations.length);
    table.idLimit = saved.locations.length;
    table.states = saved.state;
    for (int pageId = 0; pageId < saved.locations.length; pageId++) {
      long location = saved.locations[pageId];
      if (location == Location.NONE) {
        table.freeIds.set(pageId);
      } else {
        slots.own(Location.slot(location));
        table.pages.set(pageId, new Image(0, location));
      }
    }
    return table;
  }

  /** Every id that has been used is below this. */
  int idLimit() {
    return idLimit;
  }

  /** The tree's state in a version; null before it is created and after it is dropped. */
  @Nullable
  TreeState state(long version) {
    return VersionLink.select(states, version) instanceof TreeState state ? state : null;
  }

  /** A page in a version; null if its id is free. */
  @Nullable
  Image find(int pageId, long version) {
    return VersionLink.select(pages.get(pageId), version) instanceof Image image ? image : null;
  }

  /** Guesses that cover this page id. */
  LeafGuesses guessesFor(int pageId) {
    LeafGuesses known = guesses;
    if (!known.covers(pageId)) {
      known = new LeafGuesses(pages.length());
      guesses = known;
    }
    return known;
  }

  /** Lets go of the frames that the guesses refer to. */
  void forgetGuesses() {
    guesses = LeafGuesses.NONE;
  }

  /** Makes a state the newest, and returns the one before. */
  @Nullable
  VersionLink pushState(VersionLink state) {
    VersionLink previous = states;
    if (previous != null) {
      state.supersede(previous);
    }
    states = state;
    return previous;
  }

  /** Makes an image or a tombstone the newest for an id, and returns the one before. */
  @Nullable
  VersionLink push(int pageId, VersionLink page) {
    VersionLink previous = pages.get(pageId);
    if (previous != null) {
      page.supersede(previous);
    }
    pages.setRelease(pageId, page);
    if (page instanceof Tombstone) {
      freeIds.set(pageId);
    }
    return previous;
  }

  /** Takes the lowest free id. Snapshots that read its earlier page are not disturbed. */
  int newPageId() {
    int pageId = freeIds.nextSetBit(0);
    if (pageId >= 0) {
      freeIds.clear(pageId);
      return pageId;
    }
    pageId = idLimit;
    if (pageId == pages.length()) {
      AtomicReferenceArray<@Nullable VersionLink> grown = new AtomicReferenceArray<>(2 * pageId);
      for (int i = 0; i < pageId; i++) {
        grown.setPlain(i, pages.get(i));
      }
      pages = grown;
    }
    idLimit = pageId + 1;
    return pageId;
  }

  /** Visits the images of all versions. */
  void forEachImage(Consumer<Image> visitor) {
    for (int pageId = 0, limit = idLimit; pageId < limit; pageId++) {
      for (VersionLink link = pages.get(pageId); link != null; link = link.older()) {
        if (link instanceof Image image) {
          visitor.accept(image);
        }
      }
    }
  }
}
