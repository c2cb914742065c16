package dev.belfry.engine.transaction;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Bookmark;
import dev.belfry.api.Notification;
import dev.belfry.api.SqlState;
import dev.belfry.engine.catalog.Channels;
import dev.belfry.engine.retain.StoredPositions;
import dev.belfry.storage.stage.Change;
import java.util.List;
import java.util.OptionalLong;

/**
 * Writes stored positions. Each is locked first and then read from the newest version, as a row is.
 * After a failure the caller goes back to a {@linkplain Workspace#mark mark}.
 */
public final class Bookmarks {
  private final Workspace workspace;

  /** A locked entry, and what it holds. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Held(long treeId, byte[] key, OptionalLong position) {}

  public Bookmarks(Workspace workspace) {
    this.workspace = workspace;
  }

  /** The channel of a named subscription. Fails for an external bookmark. */
  public static String channelOf(Bookmark subscription) {
    return subscription
        .channel()
        .orElseThrow(() -> new BelfryException(
            SqlState.INVALID_PARAMETER, subscription + " is not a subscription of a channel"));
  }

  static long treeIdOf(Bookmark bookmark, Channels channels, Workspace workspace) {
    return bookmark
        .channel()
        .map(name -> channels.retained(name).subscriptionsTreeId())
        .orElse(workspace.caller.databaseId());
  }

  public void acknowledge(Bookmark subscription, List<Notification> batch) {
    String channel = channelOf(subscription);
    if (batch.isEmpty()) {
      return;
    }
    long first = batch.get(0).position();
    long expected = first;
    for (Notification each : batch) {
      if (first == 0 || each.position() != expected++ || !each.channel().equals(channel)) {
        throw new BelfryException(
            SqlState.INVALID_PARAMETER,
            "%s takes consecutive positions of that channel, not position %d of \"%s\""
                .formatted(subscription, each.position(), each.channel()));
      }
    }
    acknowledge(subscription, first, expected - 1);
  }

  public void acknowledge(Bookmark subscription, long first, long last) {
    String channel = channelOf(subscription);
    if (first < 1 || last < first) {
      throw new BelfryException(
          SqlState.INVALID_PARAMETER,
          "invalid positions %d to %d for %s".formatted(first, last, subscription));
    }
    Held held = lock(subscription);
    checkReached(channel, last);
    long stored = held.position().orElse(0);
    // From the oldest, it may have been given anything that retention has taken since.
    if (stored == 0 ? first - 1 > floorOf(channel) : stored != first - 1) {
      throw new BelfryException(
          SqlState.WRONG_STATE,
          "cannot acknowledge positions %d to %d: %s stands at %d, so they %s. Roll back, and resume from there."
              .formatted(
                  first,
                  last,
                  subscription,
                  stored,
                  stored < first ? "would leave a gap" : "would be processed twice"));
    }
    stage(held, StoredPositions.put(held.key(), last));
  }

  public void set(Bookmark bookmark, long position) {
    Held held = lockUnchanged(bookmark);
    bookmark.channel().ifPresent(channel -> checkReached(channel, position));
    stage(held, StoredPositions.put(held.key(), position));
  }

  public boolean remove(Bookmark bookmark) {
    Held held = lockUnchanged(bookmark);
    if (held.position().isPresent()) {
      stage(held, new Change(held.key(), null));
    }
    return held.position().isPresent();
  }

  private Held lock(Bookmark bookmark) {
    long treeId = treeIdOf(bookmark, workspace.channels(), workspace);
    byte[] key = StoredPositions.bookmarkKey(bookmark.name());
    workspace.locker.lockBookmark(treeId, key, bookmark);
    try (View newest = workspace.newest()) {
      if (treeIdOf(bookmark, newest.channels(), workspace) != treeId) {
        throw new BelfryException(
            SqlState.UNKNOWN_OBJECT, bookmark + " was dropped with that channel");
      }
      return new Held(treeId, key, StoredPositions.get(newest.tree(treeId), key));
    }
  }

  /** Under REPEATABLE READ, a write that checks nothing itself must not undo one it cannot see. */
  private Held lockUnchanged(Bookmark bookmark) {
    workspace.fixSnapshot();
    Held held = lock(bookmark);
    if (workspace.snapshot() == null) {
      return held;
    }
    try (View seen = workspace.view()) {
      if (!StoredPositions.get(seen.tree(held.treeId()), held.key()).equals(held.position())) {
        throw new BelfryException(
            SqlState.SERIALIZATION_FAILURE,
            bookmark
                + " was changed by another transaction after this one's snapshot. Roll back, then"
                + " retry.");
      }
    }
    return held;
  }

  private long floorOf(String channel) {
    try (View newest = workspace.newest()) {
      return newest.channel(newest.channels().retained(channel)).extent().floor();
    }
  }

  private void checkReached(String channel, long position) {
    try (View newest = workspace.newest()) {
      newest.channel(newest.channels().retained(channel)).checkReached(position);
    }
  }

  private void stage(Held held, Change change) {
    workspace.stage.add(StagedTree.of(StagedTree.Kind.ENTRIES, held.treeId()), change);
  }
}
