package dev.belfry.notify;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Listener;
import dev.belfry.api.Notification;
import dev.belfry.api.NotificationSource;
import dev.belfry.api.Reservation;
import dev.belfry.api.SqlState;
import dev.belfry.api.Subscription;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The notify side of one session. Its transactions come one at a time; {@link #listener},
 * {@link #channels} and {@link #close} may be called by any thread.
 */
public final class NotifySession implements AutoCloseable {
  /** The most that an idle session keeps of its last commit. */
  private static final int MAX_SPARE_BYTES = 8 << 10;

  /** The heap that listening to one channel takes, here and in a registry. */
  static final int CHANNEL_BYTES = 384;

  private static final byte[] NO_BYTES = {};

  /** It stages nothing and never listens, so neither method is called. */
  private static final SessionOwner REMOTE_OWNER = new SessionOwner() {
    @Override
    public Reservation reserve(String purpose) {
      throw new IllegalStateException("another member's session reserves nothing here");
    }

    @Override
    public void close() {}
  };

  final NotifyHub hub;
  final int id;
  final long databaseId;
  final SessionOwner owner;

  /** Made when the session first listens, so that one that only sends pays nothing for it. */
  private volatile @Nullable SessionListener listener;

  private volatile boolean inTransaction;
  private volatile boolean closed;
  private volatile @Nullable NotificationSource source;
  private volatile boolean nonBlockingCallbacks;
  private @Nullable String warning;

  /** Covers its channels and what its transaction has staged, once that is worth counting. */
  private @Nullable Reservation reservation;

  /** The part of that which is for its channels. */
  private long listeningBytes;

  /** About the size of its last commit that had several notifications. */
  int lastBatchBytes;

  /** The buffer of its last published commit, if that is small, for the next to fill. */
  private byte[] spareEntries = NO_BYTES;

  // Most sessions publish on one channel, commit after commit.
  private @Nullable String encodedChannel;
  private byte[] encodedChannelBytes = NO_BYTES;

  private List<String> lastChannels = List.of();

  /** Set before the session listens. */
  boolean takesImages;

  NotifySession(NotifyHub hub, int id, long databaseId, SessionOwner owner) {
    this.hub = hub;
    this.id = id;
    this.databaseId = databaseId;
    this.owner = owner;
  }

  /** Stands for the sender of a commit that comes from another member of a cluster. */
  static NotifySession remote(NotifyHub hub, long databaseId) {
    return new NotifySession(hub, 0, databaseId, REMOTE_OWNER);
  }

  boolean isRemote() {
    return owner == REMOTE_OWNER;
  }

  /** The session's one listener. */
  public Listener listener() {
    return sessionListener();
  }

  /** Subscribes to the listener, and closes the session when that subscription ends. */
  public Subscription subscribeThenClose(
      Executor executor, Consumer<? super Notification> callback) {
    return sessionListener().subscribe(executor, callback, true);
  }

  /** See {@link dev.belfry.api.Session#attach}. */
  public void attach(NotificationSource attached) {
    source = attached;
    if (closed) { // either this sees the close, or the close sees the source
      attached.sessionClosed();
    }
    wakeListener();
  }

  public void wakeListener() {
    inbox().wakeUp.signal();
  }

  @Nullable
  NotificationSource source() {
    return source;
  }

  /** Makes the listener give only the events of feeds, each with its image as its payload. */
  public void takeImages() {
    takesImages = true;
  }

  /** Lets the session's callbacks run on committing threads from now on. */
  public void declareCallbacksNonBlocking() {
    nonBlockingCallbacks = true;
  }

  /** Runs the application's code where it can hold up no commit. */
  public void runCallback(Runnable callback) {
    if (nonBlockingCallbacks) {
      callback.run();
    } else {
      hub.callbackThreads.execute(callback);
    }
  }

  boolean hasNonBlockingCallbacks() {
    return nonBlockingCallbacks;
  }

  /** Holds deliveries back until {@link #transactionEnded} (N6). */
  public void transactionStarted() {
    inTransaction = true;
  }

  /** Lets deliveries go on. Call it after the transaction has been published or aborted. */
  public void transactionEnded() {
    inTransaction = false;
    SessionListener made = listener;
    if (reservation != null) {
      long channels = made == null ? 0 : made.inbox.channels.size();
      listeningBytes = Math.min(reservation.bytes(), channels * CHANNEL_BYTES);
      reservation.resize(listeningBytes);
    }
    if (made != null) {
      made.inbox.wakeUp.signalIfDue();
    }
  }

  /** The channels whose LISTEN has committed, sorted (N7). */
  public Set<String> channels() {
    SessionListener made = listener;
    return made == null ? Set.of() : made.channels();
  }

  /** A new, empty stage for one transaction. */
  public StagedNotify stage() {
    return new StagedNotify(this);
  }

  /** The warnings that preparing has raised since the last call (N24). */
  public List<String> takeWarnings() {
    String taken = warning;
    warning = null;
    return taken == null ? List.of() : List.of(taken);
  }

  /** The same with a reason of the caller's. */
  public void close(BelfryException reason) {
    closed = true;
    SessionListener made = listener;
    if (made != null) {
      hub.dispatcher.end(made.inbox, reason);
    }
  }

  /** Stops listening, and ends any wait with an error. Does nothing the second time. */
  @Override
  public void close() {
    closed = true;
    SessionListener made = listener;
    if (made != null) {
      hub.dispatcher.end(made.inbox, closedError());
    }
    NotificationSource attached = source;
    if (attached != null) {
      attached.sessionClosed();
    }
  }

  /** As {@link Entries#encodeChannel}, for the session's transactions. The result is shared. */
  byte[] encodeChannel(String channel) {
    if (encodedChannel == null || !encodedChannel.equals(channel)) {
      encodedChannelBytes = Entries.encodeChannel(channel);
      encodedChannel = channel;
    }
    return encodedChannelBytes;
  }

  List<String> listOf(String channel) {
    if (lastChannels.isEmpty() || !lastChannels.get(0).equals(channel)) {
      lastChannels = List.of(channel);
    }
    return lastChannels;
  }

  /** Called before the commit's outcome is known, which orders it before the next transaction. */
  void recycle(byte[] publishedEntries) {
    if (publishedEntries.length <= MAX_SPARE_BYTES) {
      spareEntries = publishedEntries;
    }
  }

  /** A buffer that the caller then owns. It may be empty, and its contents are arbitrary. */
  byte[] takeSpare() {
    byte[] spare = spareEntries;
    spareEntries = NO_BYTES;
    return spare;
  }

  /** Reserves for what the transaction stages, until it ends. */
  void reserveStaged(long bytes) {
    if (reservation == null) {
      reservation = owner.reserve("the transaction's notifications and LISTEN changes");
    }
    reservation.resize(listeningBytes + bytes);
  }

  boolean isInTransaction() {
    return inTransaction;
  }

  /** Keeps only the latest, which makes any earlier one about the same queue out of date. */
  void warn(String message) {
    warning = message;
  }

  Inbox inbox() {
    return sessionListener().inbox;
  }

  private synchronized SessionListener sessionListener() {
    SessionListener made = listener;
    if (made == null) {
      made = new SessionListener(new Inbox(this));
      hub.dispatcher.register(made.inbox);
      listener = made;
      if (closed) {
        hub.dispatcher.end(made.inbox, closedError());
      }
    }
    return made;
  }

  private BelfryException closedError() {
    return new BelfryException(SqlState.CLOSED, "session " + id + " has been closed");
  }
}
