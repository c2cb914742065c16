package dev.belfry.relay;

import dev.belfry.api.Bookmark;
import dev.belfry.api.WriteTransaction;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;

/**
 * Under which sender id each position of one channel was offered, so that it goes out under the
 * same one again. The ids are stored as a list of bookmarks, from the newest back. For one thread;
 * after a transaction has failed, it must be loaded again.
 */
final class SenderIds {
  /** Goes with the channel if that is dropped. */
  private final Bookmark offeredMark;

  private final Bookmark newestMark;

  /** Each id, by the position after which it starts. */
  private final NavigableMap<Long, Long> ids = new TreeMap<>();

  /** The id for what has not been offered yet. */
  private long ownId = newId();

  private long offered;

  SenderIds(String channel) {
    offeredMark = Bookmark.subscription(channel, "relay.offered");
    newestMark = Bookmark.external("relay.sender." + channel);
  }

  static long newId() {
    return new SecureRandom().nextLong() >>> 1;
  }

  void load(WriteTransaction transaction) {
    offered = transaction.position(offeredMark).orElse(0);
    if (offered > 0) {
      loadIds(transaction);
    } else {
      ids.clear();
    }
  }

  /** Whether a channel of this name has ever offered anything. */
  boolean wereEverUsed(WriteTransaction transaction) {
    return transaction.position(newestMark).isPresent();
  }

  /** Gives the positions up to {@code through} an id, which this node's receiver passes over. */
  void offer(WriteTransaction transaction, long through) {
    Map.Entry<Long, Long> newest = ids.lastEntry();
    if (newest == null || newest.getValue() != ownId) {
      if (newest != null) {
        transaction.setPosition(before(ownId), newest.getValue());
      }
      transaction.setPosition(start(ownId), offered);
      transaction.setPosition(newestMark, ownId);
      ids.put(offered, ownId);
    }
    transaction.setPosition(offeredMark, through);
    transaction.setPosition(RetainedStream.seenFrom(ownId), through);
    offered = through;
  }

  boolean isOffered(long position) {
    return position <= offered;
  }

  /** The id of an offered position. */
  long idOf(long position) {
    Map.Entry<Long, Long> id = ids.lowerEntry(position);
    return id == null ? ids.firstEntry().getValue() : id.getValue();
  }

  /** The last position that may share a batch with this one. */
  long lastBeside(long position) {
    Long nextStart = ids.ceilingKey(position);
    return nextStart != null ? nextStart : isOffered(position) ? offered : Long.MAX_VALUE;
  }

  /** Forgets the ids that end before this position. */
  void forgetBefore(WriteTransaction transaction, long position) {
    Long keptStart = ids.lowerKey(position);
    if (keptStart != null) {
      transaction.removePosition(before(idOf(position)));
      forget(transaction, ids.headMap(keptStart));
    }
  }

  /** Forgets every id, also when their channel has been dropped. */
  void forgetAll(WriteTransaction transaction) {
    loadIds(transaction);
    forget(transaction, ids);
    ownId = newId();
  }

  /** Starts afresh on a channel that exists. */
  void restart(WriteTransaction transaction) {
    forgetAll(transaction);
    transaction.removePosition(offeredMark);
  }

  private void loadIds(WriteTransaction transaction) {
    ids.clear();
    OptionalLong id = transaction.position(newestMark);
    while (id.isPresent()) {
      ids.put(transaction.position(start(id.getAsLong())).orElse(0), id.getAsLong());
      id = transaction.position(before(id.getAsLong()));
    }
  }

  private static void forget(WriteTransaction transaction, Map<Long, Long> some) {
    for (long id : some.values()) {
      transaction.removePosition(start(id));
      transaction.removePosition(before(id));
    }
    some.clear();
  }

  private static Bookmark start(long id) {
    return Bookmark.external("relay.start." + HexFormat.of().toHexDigits(id));
  }

  private static Bookmark before(long id) {
    return Bookmark.external("relay.before." + HexFormat.of().toHexDigits(id));
  }
}
