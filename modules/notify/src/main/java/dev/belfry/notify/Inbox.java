package dev.belfry.notify;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Notification;
import dev.belfry.api.NotificationSource;
import dev.belfry.api.SqlState;
import dev.belfry.notify.Dispatcher.Claim;
import dev.belfry.notify.roster.ListenerPosition;
import dev.belfry.notify.roster.SwitchedInterest;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Takes one session's notifications out of the queue. Any thread may read; they take turns.
 *
 * <p>A read goes on until it has caught up or stands at an entry for this session that it may not
 * take. So a listener holds the tail only for the sake of something that it will be given. A
 * <em>skim</em> is a read that may take nothing.
 */
final class Inbox extends ListenerPosition {
  /** How many notifications are fetched ahead for a callback, which takes them one by one. */
  private static final int LOOKAHEAD = 1024;

  /** How long a sender that finds the queue full waits for a read that is under way. */
  private static final long PROMPT_MILLIS = 100;

  private static final int NOT_STOPPED = -1;

  final NotifySession session;
  final ChannelSet channels = new ChannelSet(this);
  final WakeUpSignal wakeUp;

  /**
   * How far it has read the events of the reference that it stands at. Guarded by the read lock.
   */
  EntryScanner.@Nullable Resumption resumption;

  // Written under the publish lock.
  private volatile int tenure;
  private volatile int unlistens;
  private volatile @Nullable BelfryException ending;

  private volatile boolean skimScheduled;

  /** Why a read failed. The listener is ended once the read lock is free, since that signals it. */
  private volatile @Nullable BelfryException failure;

  /** Guards the fields below. */
  private final ReentrantLock readLock = new ReentrantLock();

  /** The count of UNLISTENs when a read last stopped at an entry, which holds while it is equal. */
  private int stoppedAtUnlistens = NOT_STOPPED;

  private @Nullable ArrayDeque<Notification> fetched;
  private int fetchedAtUnlistens;

  /** An offset within the last entry that a read passed or began. */
  private long readEnd;

  private long fetchedEnd;

  /** The session's source and the queue take turns, so that neither starves. */
  private boolean isSourcesTurn;

  Inbox(NotifySession session) {
    super(session.databaseId);
    this.session = session;
    this.wakeUp = new WakeUpSignal(session);
  }

  @Override
  protected void signal(boolean hasEntries) {
    if (ending != null) {
      wakeUp.signalNow();
    } else if (hasEntries) {
      wakeUp.signal();
    } else if (!wakeUp.wakeWaiters()) {
      scheduleSkim();
    }
    Replays replays = channels.replays();
    if (replays != null && replays.isDue()) {
      wakeUp.signal();
    }
  }

  // A batch at a time

  /** Takes up to {@code max} notifications; none inside a transaction (N6). Throws once ended. */
  List<Notification> take(int max, int maxBytes) {
    List<Notification> batch = new ArrayList<>();
    if (session.isInTransaction()) {
      skim();
      return checked(batch);
    }
    readLock.lock();
    try {
      while (batch.size() < max && hasFetched()) {
        batch.add(nextFetched());
      }
      if (isSourcesTurn) {
        takeFromSource(batch, max, maxBytes);
      }
      if (!isSourcesTurn || batch.isEmpty()) {
        Replays replays = channels.replays();
        if (replays == null) {
          read(batch, max, maxBytes);
        } else {
          readWithReplays(replays, batch, max, maxBytes);
        }
        takeFromSource(batch, batch.isEmpty() ? max : 0, maxBytes);
      }
      isSourcesTurn = !isSourcesTurn && session.source() != null;
    } finally {
      unlock();
    }
    return checked(batch);
  }

  /** The queue gets a turn between any two fetches of replays, so that neither starves. */
  private void readWithReplays(Replays replays, List<Notification> batch, int max, int maxBytes) {
    if (!replays.hasFetched()) {
      read(batch, max, maxBytes);
      fetchReplays(replays, max);
    }
    for (long bytes = 0; batch.size() < max && bytes < maxBytes && replays.hasFetched(); ) {
      Notification next = replays.nextFetched();
      batch.add(next);
      bytes += next.payloadLength();
    }
  }

  private void takeFromSource(List<Notification> batch, int max, int maxBytes) {
    NotificationSource source = session.source();
    if (source == null) {
      return;
    }
    Notification next;
    for (long bytes = 0;
        batch.size() < max && bytes < maxBytes && (next = source.next()) != null; ) {
      batch.add(next);
      bytes += next.payloadLength();
    }
    if (source.hasNext()) {
      wakeUp.markDue();
    }
  }

  /** What was read before the listener ended is still delivered; the next call then throws. */
  private List<Notification> checked(List<Notification> batch) {
    if (batch.isEmpty()) {
      checkOpen();
    }
    return batch;
  }

  // One at a time

  /** Takes the next notification, as {@link #take} would, but fetching ahead. */
  @Nullable
  Notification takeOne() {
    Notification next = null;
    boolean heldBack = false;
    readLock.lock();
    try {
      if (session.isInTransaction()) {
        wakeUp.markDue();
        heldBack = true;
      } else {
        next = fetchInTurn();
      }
    } finally {
      unlock();
    }
    if (heldBack) {
      wakeUp.signalIfDue(); // The transaction may have ended just before the signal was marked due.
    }
    return next;
  }

  private @Nullable Notification fetchInTurn() {
    NotificationSource source = session.source();
    if (source == null) {
      return fetchNext();
    }
    isSourcesTurn = !isSourcesTurn;
    Notification next = isSourcesTurn ? source.next() : null;
    next = next == null ? fetchNext() : next;
    next = next == null ? source.next() : next;
    if (source.hasNext()) {
      wakeUp.markDue();
    }
    return next;
  }

  private @Nullable Notification fetchNext() {
    if (hasFetched()) {
      return nextFetched();
    }
    Replays replays = channels.replays();
    if (replays == null || !replays.hasFetched()) {
      fetch();
      if (replays != null) {
        fetchReplays(replays, LOOKAHEAD);
      }
    }
    if (hasFetched()) {
      return nextFetched();
    }
    return replays != null && replays.hasFetched() ? replays.nextFetched() : null;
  }

  /** Refills the drained deque. One that stays empty is dropped, so an idle listener holds none. */
  private void fetch() {
    ArrayDeque<Notification> batch = fetched == null ? new ArrayDeque<>() : fetched;
    fetched = null;
    fetchedAtUnlistens = unlistens;
    read(batch, LOOKAHEAD, EntryScanner.BATCH_BYTES);
    fetchedEnd = readEnd;
    fetched = batch.isEmpty() ? null : batch;
  }

  /** Also drops what an UNLISTEN has overtaken since it was fetched (N11). */
  private boolean hasFetched() {
    if (fetched != null && fetchedAtUnlistens != unlistens) {
      fetchedAtUnlistens = unlistens;
      fetched.removeIf(notification -> {
        SwitchedInterest interest = channels.find(notification.channel());
        return (interest == null || !interest.covers(fetchedEnd))
            && !channels.patternCovers(
                notification.channel(), fetchedEnd, notification.isRetained());
      });
    }
    return fetched != null && !fetched.isEmpty();
  }

  @SuppressWarnings("NullAway") // Only called after hasFetched().
  private Notification nextFetched() {
    return fetched.remove();
  }

  /**
   * Whether the next {@link #takeOne} would go to the queue. Only a hint, for that call's thread.
   */
  boolean endedBatch() {
    ArrayDeque<Notification> ahead = fetched;
    return ahead != null && ahead.isEmpty();
  }

  // Skimming

  void scheduleSkim() {
    if (!skimScheduled) {
      skimScheduled = true;
      boolean accepted = session.hub.dispatcher.housekeeping.offer(() -> {
        skimScheduled = false;
        skim();
      });
      if (!accepted) {
        skimScheduled = false;
        wakeUp.signal(); // Until somebody reads, its flag stays set and no sender signals it (H7).
      }
    }
  }

  /** Skims on this thread, unless another's read takes too long to end. */
  void skimPromptly() {
    try {
      if (readLock.tryLock() || readLock.tryLock(PROMPT_MILLIS, MILLISECONDS)) {
        skimAndUnlock();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new BelfryException(
          SqlState.CANCELLED, "interrupted while making room in the notification queue", e);
    }
  }

  private void skim() {
    readLock.lock();
    skimAndUnlock();
  }

  private void skimAndUnlock() {
    boolean foundEntry;
    try {
      foundEntry = skimLocked();
    } finally {
      unlock();
    }
    if (foundEntry) {
      wakeUp.signal();
    }
  }

  /**
   * Says whether it newly stands at an entry. A stuck listener's flag stays set, to spare senders.
   */
  private boolean skimLocked() {
    if (stoppedAtUnlistens == unlistens) {
      return false;
    }
    read(new ArrayList<>(), 0, 0);
    return stoppedAtUnlistens != NOT_STOPPED;
  }

  // What every kind of read does

  /** Adds to {@code batch} until it has {@code max}. If that fails, the listener ends (N6, H7). */
  private void read(Collection<Notification> batch, int max, int maxBytes) {
    if (failure != null) {
      return;
    }
    Dispatcher dispatcher = session.hub.dispatcher;
    int unlistensBefore = unlistens;
    stoppedAtUnlistens = NOT_STOPPED;
    if (max > 0) {
      wakeUp.clearDue();
    }
    try {
      EntryScanner scanner = null;
      for (Claim claim; (claim = dispatcher.beginRead(this)) != null; ) {
        scanner =
            scanner == null ? new EntryScanner(dispatcher, this, batch, max, maxBytes) : scanner;
        int sizeBefore = batch.size();
        long reached = scanner.scan(claim);
        boolean found = scanner.isStopped() || batch.size() > sizeBefore;
        if (!dispatcher.finishRead(this, claim, reached, found)) {
          batch.clear(); // It has stopped listening, so none of these may be delivered (N11).
          scanner = null;
          continue;
        }
        readEnd = resumption != null && resumption.entryAt() == reached ? reached : reached - 1;
        if (scanner.isStopped()) {
          stoppedAtUnlistens = unlistensBefore;
          break;
        }
        if (reached >= claim.stop()) {
          break;
        }
      }
    } catch (RuntimeException | Error e) {
      failure = unreadable(e);
    }
    if (stoppedAtUnlistens != NOT_STOPPED || (fetched != null && !fetched.isEmpty())) {
      wakeUp.markDue();
    }
  }

  private void fetchReplays(Replays replays, int wanted) {
    try {
      replays.fetch(wanted);
    } catch (RuntimeException | Error e) {
      failure = unreadable(e);
    }
    if (replays.hasFetched() || replays.isDue()) {
      wakeUp.markDue();
    }
  }

  private BelfryException unreadable(Throwable cause) {
    BelfryException known = cause instanceof BelfryException e ? e : null;
    return new BelfryException(
        known == null ? SqlState.INTERNAL_ERROR : known.code(),
        "the listener of session %d was closed, since its next notification cannot be read: %s"
            .formatted(session.id, known == null ? cause : known.getMessage()),
        cause);
  }

  private void unlock() {
    readLock.unlock();
    BelfryException reason = failure;
    if (reason != null) {
      session.hub.dispatcher.end(this, reason);
    }
  }

  // What the publish lock changes

  /** Throws why the listener has ended, if it has. */
  void checkOpen() {
    BelfryException reason = ending;
    if (reason != null) {
      throw new BelfryException(reason.code(), reason.getMessage(), reason.getCause());
    }
  }

  @Nullable
  BelfryException ending() {
    return ending;
  }

  /** Changes whenever the listener is made to give up its position, which protected its read. */
  int tenure() {
    return tenure;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Under the publish lock.
  void endTenure() {
    tenure++;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Under the publish lock.
  void noteUnlisten() {
    unlistens = (unlistens + 1) & Integer.MAX_VALUE;
  }

  void noteEnd(BelfryException reason) {
    ending = reason;
  }
}
