package dev.belfry.relay;

import dev.belfry.api.Bookmark;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.WriteTransaction;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * How far a channel has got into the stream.
 *
 * @param through the position at which a batch ended
 * @param sequence where that batch began in the stream, or 0 if this stream never had it
 */
record Receipt(long through, long sequence) {
  /** The bookmarks that hold one. They outlast the channel, and so show that it was dropped. */
  record Mark(Bookmark through, Bookmark sequence) {
    static Mark of(String kind, String channel) {
      return new Mark(
          Bookmark.external(prefixOf(kind) + channel),
          Bookmark.external(prefixOf(kind + "_at") + channel));
    }

    static String prefixOf(String kind) {
      return "relay." + kind + ".";
    }

    Optional<Receipt> read(ReadTransaction transaction) {
      OptionalLong position = transaction.position(through);
      return position.isEmpty()
          ? Optional.empty()
          : Optional.of(
              new Receipt(position.getAsLong(), transaction.position(sequence).orElse(0)));
    }

    void store(WriteTransaction transaction, Receipt receipt) {
      transaction.setPosition(through, receipt.through());
      transaction.setPosition(sequence, receipt.sequence());
    }

    void remove(WriteTransaction transaction) {
      transaction.removePosition(through);
      transaction.removePosition(sequence);
    }
  }
}
