package dev.belfry.engine.retain;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Notification;
import dev.belfry.api.Retention;
import dev.belfry.api.SqlState;
import dev.belfry.engine.catalog.ChannelEntry;
import dev.belfry.spi.index.LeafCursor;
import dev.belfry.spi.index.Tree;
import dev.belfry.storage.commit.Version;
import dev.belfry.storage.stage.Change;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** One retained channel as of one version. Valid while that version is held. */
public final class ChannelTree {
  private final String channel;
  private final Tree tree;

  /** It keeps the positions above {@code floor} up to {@code last}, which take {@code bytes}. */
  public record Extent(long floor, long last, long bytes) {}

  private ChannelTree(String channel, Tree tree) {
    this.channel = channel;
    this.tree = tree;
  }

  public static ChannelTree of(Version version, ChannelEntry channel) {
    return new ChannelTree(channel.name(), version.tree(channel.id()));
  }

  /** The last position that was given out, or 0. */
  public long last() {
    return tail().last();
  }

  public Extent extent() {
    Chunk tail = tail();
    Chunk[] head = {Chunk.NONE};
    walk(0, (chunk, leaf, entry) -> {
      head[0] = chunk;
      return false;
    });
    return new Extent(
        head[0].before(), tail.last(), tail.endBytes() - head[0].endBytes() + head[0].bytes());
  }

  /** Continues the channel after its last position. */
  public Appender appender(long nowMillis) {
    return new Appender(tail(), nowMillis);
  }

  /** Fails unless what follows a position can be read, as it always can for 0. */
  public void checkResumable(long position) {
    Extent extent = extent();
    checkReached(position, extent.last());
    if (position > 0 && position < extent.floor()) {
      throw gone(position, extent.floor());
    }
  }

  /** Fails unless a position is from 0 to the last. */
  public void checkReached(long position) {
    checkReached(position, last());
  }

  /**
   * Passes on what follows a position, in whole chunks until about {@code maxBytes} have been read.
   *
   * @param dispensable the position up to which the reader does not mind notifications being gone
   * @return whether there may be more
   */
  public boolean read(long after, long dispensable, int maxBytes, Consumer<Notification> receiver) {
    long[] bytes = {0};
    return !walk(after + 1, (chunk, leaf, entry) -> {
      if (bytes[0] == 0 && chunk.before() > Math.max(after, dispensable)) {
        throw gone(Math.max(after, dispensable), chunk.before());
      }
      chunk.read(leaf, entry, channel, after, receiver);
      bytes[0] += chunk.bytes();
      return bytes[0] < maxBytes;
    });
  }

  /**
   * Up to {@code max} changes that remove the oldest of what a retention does not ask for. Nothing
   * younger than {@code graceMillis} goes.
   */
  public List<Change> trim(Retention retention, long nowMillis, long graceMillis, int max) {
    Chunk tail = tail();
    long minAge = Math.max(graceMillis, retention.age().map(Duration::toMillis).orElse(0L));
    // A clock that is set back must not suspend a limit on size.
    long future = retention.bytes().isPresent() ? System.currentTimeMillis() : Long.MAX_VALUE;
    long keptFromBytes = tail.endBytes() - retention.bytes().orElse(0);
    List<Change> changes = new ArrayList<>();
    walk(0, (chunk, leaf, entry) -> {
      if ((nowMillis - chunk.millis() < minAge && chunk.millis() <= future)
          || chunk.endBytes() > keptFromBytes) {
        return false;
      }
      if (chunk.last() < tail.last()) {
        changes.add(new Change(Chunk.keyOf(chunk.last()), null));
      } else if (chunk.count() > 0 && changes.isEmpty()) {
        changes.add(chunk.emptied()); // On its own, since a full store takes only removals.
      }
      return changes.size() < max;
    });
    return changes;
  }

  private interface Visitor {
    boolean visit(Chunk chunk, LeafCursor leaf, int entry);
  }

  /** Visits the chunks from the one that would hold a position. True if it reached the end. */
  private boolean walk(long position, Visitor visitor) {
    byte[] key = Chunk.keyOf(position);
    try (LeafCursor leaf = tree.cursor()) {
      leaf.seek(key, key.length);
      for (int entry = leaf.lowerBound(key, key.length, 0, leaf.count()); ; entry = 0) {
        for (; entry < leaf.count(); entry++) {
          if (!visitor.visit(Chunk.at(leaf, entry), leaf, entry)) {
            return false;
          }
        }
        if (leaf.nextLeafId() == LeafCursor.NO_LEAF) {
          return true;
        }
        leaf.moveTo(leaf.nextLeafId());
      }
    }
  }

  private Chunk tail() {
    try (LeafCursor leaf = tree.cursor()) {
      for (leaf.seekLast(); leaf.count() == 0; leaf.moveTo(leaf.previousLeafId())) {
        if (leaf.previousLeafId() == LeafCursor.NO_LEAF) {
          return Chunk.NONE;
        }
      }
      return Chunk.at(leaf, leaf.count() - 1);
    }
  }

  private void checkReached(long position, long last) {
    if (position < 0 || position > last) {
      throw new BelfryException(
          SqlState.INVALID_PARAMETER,
          "invalid position %d for channel \"%s\": it must be from 0 to the last, which is %d"
              .formatted(position, channel, last));
    }
  }

  private BelfryException gone(long position, long floor) {
    return new BelfryException(
        SqlState.POSITION_GONE,
        ("position %d of channel \"%s\" is past its retention: only what follows position %d is kept."
                + " Reload whatever the lost notifications would have changed, and listen from 0.")
            .formatted(position, channel, floor));
  }
}
