package dev.belfry.notify;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.Notification;
import dev.belfry.notify.Dispatcher.Claim;
import dev.belfry.notify.roster.SwitchedInterest;
import dev.belfry.spi.io.DiskErrors;
import dev.belfry.spi.queue.ByteQueue;
import java.lang.invoke.VarHandle;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Fills one batch with the entries that are meant for one listener, holding no shared lock. */
final class EntryScanner {
  /** A batch ends at the latest with the entry that takes it to this size. */
  static final int BATCH_BYTES = 1 << 20;

  /** How far a scan goes before it reports back, so that the tail can follow a long one. */
  private static final int STRIDE_BYTES = 1 << 20;

  private static final byte[] NO_BYTES = {};

  /** Where in its file to go on with the reference that starts at {@code entryAt} of the queue. */
  record Resumption(long entryAt, long fileOffset) {}

  private final Dispatcher dispatcher;
  private final Inbox inbox;
  private final Collection<Notification> batch;
  private final int max;
  private final int maxBytes;
  private int batchBytes;
  private boolean stopped;

  private byte[] window = NO_BYTES;
  private long windowStart;
  private long windowEnd;

  // An earlier entry in the window, and its interest: most entries have the channel of the last.
  private int lookedUpAt = -1;
  private @Nullable SwitchedInterest lookedUp;
  private String lookedUpChannel = "";

  EntryScanner(
      Dispatcher dispatcher, Inbox inbox, Collection<Notification> batch, int max, int maxBytes) {
    this.dispatcher = dispatcher;
    this.inbox = inbox;
    this.batch = batch;
    this.max = max;
    this.maxBytes = maxBytes;
  }

  /** Whether it stands at an entry for the listener, which the batch has no room for. */
  boolean isStopped() {
    return stopped;
  }

  /** Scans some or all of a claim, and returns the offset of the first entry not passed. */
  long scan(Claim claim) {
    long reached = scanWindows(claim);
    dispatcher.windows.giveBack(window);
    window = NO_BYTES;
    windowEnd = 0;
    return reached;
  }

  private long scanWindows(Claim claim) {
    long offset = claim.from();
    long end = Math.min(claim.stop(), offset + STRIDE_BYTES);
    while (offset < end) {
      int addressBytes = (int) Math.min(Entries.MAX_ADDRESS_BYTES, claim.stop() - offset);
      if (!load(claim, offset, addressBytes)) {
        break;
      }
      int at = (int) (offset - windowStart);
      if (addressBytes < Entries.HEADER_BYTES
          || !Entries.isWellFormed(window, at)
          || Entries.length(window, at) > claim.stop() - offset) {
        throw DiskErrors.damaged("the notification queue", offset, "no entry starts there");
      }
      int length = Entries.length(window, at);
      if (EventReference.startsAt(window, at)) {
        if (!scanFile(claim, offset)) {
          break;
        }
      } else if (isWanted(at, offset)) {
        stopped = isFull();
        if (stopped || !load(claim, offset, length)) {
          break;
        }
        // What is passed over must not fill the batch: an empty one says that nothing is ready.
        batchBytes += take(window, (int) (offset - windowStart), lookedUpChannel) ? length : 0;
      }
      offset += length;
    }
    return offset;
  }

  /**
   * Scans the events that the reference at {@code offset} stands for. True if it passed them all.
   */
  private boolean scanFile(Claim claim, long offset) {
    if (!load(claim, offset, EventReference.BYTES)) {
      return false;
    }
    int at = (int) (offset - windowStart);
    if (Entries.databaseId(window, at) != inbox.databaseId()) {
      return true;
    }
    EventReference range = EventReference.read(window, at);
    try {
      return scanEvents(requireNonNull(dispatcher.eventFiles.find(range.fileId())), range, offset);
    } catch (RuntimeException e) {
      if (inbox.tenure() == claim.tenure()) { // else it has lost the position that kept the file
        throw e;
      }
      return false;
    }
  }

  private boolean scanEvents(EventFile file, EventReference range, long offset) {
    if (file.shares().keySet().stream()
        .noneMatch(channel -> hears(channel, offset, true) || hears(channel, offset, false))) {
      return true;
    }
    Resumption left = inbox.resumption;
    long from = left != null && left.entryAt == offset ? left.fileOffset : range.from();
    EventFile.Reader events = file.read(from, range.to(), likelyBytes());
    while (events.next()) {
      if (hears(events.channel, offset, Entries.isRetained(events.window, events.at))) {
        stopped = isFull();
        if (stopped) {
          inbox.resumption = new Resumption(offset, events.offset);
          return false;
        }
        boolean taken = take(events.window, events.at, events.channel);
        batchBytes += taken ? Entries.length(events.window, events.at) : 0;
      }
    }
    return true;
  }

  private boolean hears(String channel, long offset, boolean retained) {
    SwitchedInterest interest = inbox.channels.find(channel);
    return (interest != null && interest.covers(offset))
        || inbox.channels.patternCovers(channel, offset, retained);
  }

  private boolean isFull() {
    return batch.size() >= max || batchBytes >= maxBytes;
  }

  /** A batch with little room is unlikely to need a whole window. */
  private int likelyBytes() {
    return max < 16 ? 1024 : WindowPool.WINDOW_BYTES;
  }

  private boolean isWanted(int at, long offset) {
    if (Entries.databaseId(window, at) != inbox.databaseId()) {
      return false;
    }
    ChannelSet channels = inbox.channels;
    if (lookedUpAt < 0 || !Entries.sameChannel(window, at, lookedUpAt)) {
      String channel = Entries.channel(window, at);
      lookedUp = channels.find(channel);
      lookedUpChannel = lookedUp == null ? channel : lookedUp.channel();
      lookedUpAt = at;
    }
    if (lookedUp != null && lookedUp.covers(offset)) {
      return true;
    }
    return channels.patternCovers(lookedUpChannel, offset, Entries.isRetained(window, at));
  }

  private boolean take(byte[] buffer, int at, String channel) {
    if (!inbox.session.takesImages) {
      return batch.add(Entries.decode(buffer, at, channel));
    }
    return Entries.isEvent(buffer, at) && batch.add(Entries.decodeImage(buffer, at, channel));
  }

  /** Brings a range into the window, or says that the claim has lapsed. */
  private boolean load(Claim claim, long offset, int length) {
    if (offset + length <= windowEnd) {
      return true;
    }
    long likely = offset == claim.from() ? likelyBytes() : WindowPool.WINDOW_BYTES;
    int size = (int) Math.max(length, Math.min(likely, claim.stop() - offset));
    if (window.length < size) {
      window = dispatcher.windows.take(size);
    }
    windowStart = offset;
    windowEnd = offset + size;
    lookedUpAt = -1;
    while (true) {
      ByteQueue queue = dispatcher.queue();
      RuntimeException failure = null;
      try {
        queue.read(offset, window, size);
      } catch (RuntimeException e) {
        failure = e;
      }
      VarHandle.acquireFence(); // The copy must be complete before it is vouched for.
      if (inbox.tenure() != claim.tenure()) {
        return false;
      }
      if (dispatcher.queue() == queue) {
        if (failure != null) {
          throw failure;
        }
        return true;
      }
    }
  }
}
