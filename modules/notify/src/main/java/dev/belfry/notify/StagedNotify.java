package dev.belfry.notify;

import static dev.belfry.api.Notification.MAX_PAYLOAD_BYTES;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.belfry.api.BelfryException;
import dev.belfry.api.ChannelPattern;
import dev.belfry.api.Notification;
import dev.belfry.api.SqlState;
import dev.belfry.spi.queue.ByteQueue;
import dev.belfry.spi.registry.Roster;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One transaction's notifications and LISTEN changes, private to it until it commits (N1). For one
 * thread at a time. A refused call changes nothing. {@link #close} it when the transaction has
 * ended.
 *
 * <p>Feed events that memory has no room for go to an {@link EventFile}, and an
 * {@link EventReference} keeps their place among the entries.
 */
public final class StagedNotify implements AutoCloseable {
  private static final byte[] NO_BYTES = {};

  /** What a LISTEN or UNLISTEN counts for in the transaction's size: about the heap it takes. */
  private static final int ACTION_BYTES = 128;

  /** An action, its prepared form, and the channel that it may add to the session. */
  private static final int RESERVED_ACTION_BYTES = 2 * ACTION_BYTES + NotifySession.CHANNEL_BYTES;

  private static final int MAX_EXPECTED_BYTES = 16 << 10;

  /** A stage up to this size is not worth reserving. */
  private static final int UNRESERVED_BYTES = 16 << 10;

  /** The heap that a commit takes for each channel that it names. */
  private static final int NAME_BYTES = 256;

  /** Feed events spill once the entries take this much. */
  private static final int SPILL_BYTES = 8 << 20;

  /**
   * Makes a commit with a file long enough in the queue that whoever has yet to pass it counts as a
   * laggard, whose passing moves the tail and so frees the file.
   */
  private static final int PADDING_BYTES = (Roster.LAG_PAGES + 1) * ByteQueue.PAGE_BYTES;

  /** A savepoint. */
  public static final class Mark {
    /** That of an empty stage, so a stage need not exist to be marked. */
    public static final Mark START = new Mark(0, 0, -1, EventFile.START);

    private final int length;
    private final int actions;
    private final int referenceAt;
    private final long spilledEnd;

    private Mark(int length, int actions, int referenceAt, long spilledEnd) {
      this.length = length;
      this.actions = actions;
      this.referenceAt = referenceAt;
      this.spilledEnd = spilledEnd;
    }
  }

  private final NotifySession session;

  private byte[] entries = NO_BYTES;
  private int length;
  private @Nullable RepeatIndex repeats;

  // Most transactions use one channel, which is then checked and encoded once.
  private @Nullable String lastChannel;
  private byte[] lastChannelBytes = NO_BYTES;
  private boolean severalChannels;
  private boolean hasEvents;
  private @Nullable EventFile spilled;

  /** Where the last reference to that file starts among the entries; -1 if there is none. */
  private int referenceAt = -1;

  private @Nullable List<ListenChanges.Action> actions;

  StagedNotify(NotifySession session) {
    this.session = session;
  }

  /** Stages a copy of a notification, unless it repeats an earlier one (N2, N3). */
  public void publish(String channel, byte[] payload) {
    byte[] channelBytes = checked(channel, payload);
    int end = length + Entries.HEADER_BYTES + channelBytes.length + payload.length;
    if (end > entries.length) {
      grow(end);
    }
    Entries.write(entries, length, session.id, session.databaseId, channelBytes, payload);
    if (length > 0 && !repeats().add(entries, length)) {
      return;
    }
    if (isTooLarge(end, actionCount())) {
      truncate(length);
      throw tooLarge();
    }
    extendTo(end, channel, channelBytes);
  }

  /** Stages a notification with an origin. It is never a repeat. */
  public void forward(String channel, byte[] payload, String origin) {
    byte[] mark = origin.getBytes(UTF_8);
    if (mark.length == 0
        || mark.length > Notification.MAX_ORIGIN_BYTES
        || !new String(mark, UTF_8).equals(origin)) {
      throw new BelfryException(
          SqlState.INVALID_PARAMETER,
          "invalid origin \"%.80s\". Use 1 to %d bytes of UTF-8."
              .formatted(origin, Notification.MAX_ORIGIN_BYTES));
    }
    publishMarked(channel, Entries.FORWARDED, mark, payload);
  }

  /** Stages a feed's event, with what a session that takes images gets. It is never a repeat. */
  public void publishEvent(String channel, byte[] payload, byte[] image) {
    byte[] channelBytes = checked(channel, payload);
    int size = Entries.markedLength(channelBytes, image, payload);
    if (!hasSpilled() && makeRoomForEvent(length + (long) size)) {
      publishMarked(channel, Entries.EVENT, image, payload);
    } else {
      byte[] entry = new byte[size];
      Entries.writeMarked(
          entry, 0, session.id, session.databaseId, channelBytes, Entries.EVENT, image, payload);
      spill(entry);
    }
    hasEvents = true;
  }

  private boolean makeRoomForEvent(long end) {
    if (end > Math.min(SPILL_BYTES, session.hub.maxStagedBytes / 2)) {
      return false;
    }
    try {
      if (end > entries.length) {
        grow((int) end);
        reserve(2L * entries.length); // so that preparing the commit will not be refused
      }
      return true;
    } catch (BelfryException outOfMemory) {
      return false;
    }
  }

  private void spill(byte[] entry) {
    boolean extendsLast = hasSpilled() && referenceAt + EventReference.BYTES == length;
    if (!extendsLast) {
      if (isTooLarge(length + EventReference.BYTES, actionCount())) {
        throw tooLarge();
      }
      reserve(EventFile.BUFFER_BYTES);
      makeRoomFor(EventReference.BYTES);
    }
    if (spilled == null) {
      spilled = session.hub.dispatcher.eventFiles.create();
    }
    long from = spilled.end();
    spilled.append(entry);
    if (extendsLast) {
      EventReference.setEnd(entries, referenceAt, spilled.end());
    } else {
      referenceAt = length;
      new EventReference(spilled.id, from, spilled.end())
          .write(entries, length, EventReference.BYTES, session);
      length += EventReference.BYTES;
      severalChannels = true;
    }
  }

  private void makeRoomFor(int bytes) {
    if (length + bytes > entries.length) {
      reserve(length + (long) bytes);
      entries = Arrays.copyOf(entries, length + Math.max(bytes, length / 8));
    }
  }

  /** Whether any events are in a file, which makes {@link #prepare} slow. */
  public boolean hasSpilled() {
    return referenceAt >= 0;
  }

  /** The channels that have events in that file. */
  public Set<String> spilledChannels() {
    return spilled == null || !hasSpilled() ? Set.of() : spilled.shares().keySet();
  }

  /**
   * Does for one of the {@link #spilledChannels} what {@link PreparedNotify#retain} does for the
   * others. Call it before {@link #prepare}, once nothing more is staged.
   */
  public void retain(String channel, PreparedNotify.Keeper keeper) {
    EventFile file = requireNonNull(spilled);
    EventFile.Share share = requireNonNull(file.shares().get(channel));
    int first = 0;
    for (int at = 0; at < length; at += Entries.length(entries, at)) {
      if (Entries.isLastEvent(entries, at) && Entries.channel(entries, at).equals(channel)) {
        first = at + Entries.length(entries, at);
      }
    }
    for (int at = first; at < length; at += Entries.length(entries, at)) {
      if (EventReference.startsAt(entries, at)) {
        EventReference range = EventReference.read(entries, at);
        share.retainedFrom = Math.min(share.retainedFrom, range.from());
        EventFile.Reader events = file.read(range.from(), range.to(), EventFile.BUFFER_BYTES);
        while (events.next()) {
          if (events.channel.equals(channel)) {
            PreparedNotify.keep(channel, events.window, events.at, keeper);
          }
        }
      } else if (Entries.channel(entries, at).equals(channel)) {
        PreparedNotify.keep(channel, entries, at, keeper);
      }
    }
  }

  public long databaseId() {
    return session.databaseId;
  }

  public int senderId() {
    return session.id;
  }

  /** Stages the event that ends a feed. Neither it nor what precedes it there is retained. */
  public void publishLastEvent(String channel, byte[] payload, byte[] image) {
    publishMarked(channel, Entries.LAST_EVENT, image, payload);
    hasEvents = true;
  }

  private void publishMarked(String channel, int kind, byte[] mark, byte[] payload) {
    byte[] channelBytes = checked(channel, payload);
    int end = length + Entries.markedLength(channelBytes, mark, payload);
    if (isTooLarge(end, actionCount())) {
      throw tooLarge();
    }
    if (end > entries.length) {
      grow(end);
    }
    Entries.writeMarked(
        entries, length, session.id, session.databaseId, channelBytes, kind, mark, payload);
    extendTo(end, channel, channelBytes);
  }

  /** The channel's name as bytes, if it and the payload are allowed. */
  private byte[] checked(String channel, byte[] payload) {
    boolean sameChannel = lastChannel != null && lastChannel.equals(channel);
    byte[] channelBytes = sameChannel ? lastChannelBytes : session.encodeChannel(channel);
    if (payload.length > MAX_PAYLOAD_BYTES) {
      throw new BelfryException(
          SqlState.INVALID_PARAMETER,
          "cannot publish on \"%s\": the payload has %d bytes, and the limit is %d. Send a row's key instead."
              .formatted(channel, payload.length, MAX_PAYLOAD_BYTES));
    }
    return channelBytes;
  }

  private void extendTo(int end, String channel, byte[] channelBytes) {
    if (channelBytes != lastChannelBytes) {
      severalChannels = length > 0;
      lastChannel = channel;
      lastChannelBytes = channelBytes;
    }
    length = end;
  }

  /** Stages a LISTEN. */
  public void listen(String channel) {
    Entries.encodeChannel(channel);
    add(new ListenChanges.Action(channel, true, null));
  }

  /** Stages a LISTEN that is served by {@code replay}. */
  public void listen(String channel, Replay replay) {
    add(new ListenChanges.Action(channel, true, replay));
  }

  /** Stages a LISTEN LIKE. */
  public void listen(ChannelPattern pattern) {
    add(new ListenChanges.Action(ChannelSet.keyOf(pattern), true, null));
  }

  /** Stages an UNLISTEN LIKE. */
  public void unlisten(ChannelPattern pattern) {
    add(new ListenChanges.Action(ChannelSet.keyOf(pattern), false, null));
  }

  /** Stages an UNLISTEN. */
  public void unlisten(String channel) {
    Entries.encodeChannel(channel);
    add(new ListenChanges.Action(channel, false, null));
  }

  /** Stages an UNLISTEN of every channel, committed or staged so far. */
  public void unlistenAll() {
    add(new ListenChanges.Action(null, false, null));
  }

  public Mark mark() {
    long spilledEnd = spilled == null ? EventFile.START : spilled.end();
    return new Mark(length, actionCount(), referenceAt, spilledEnd);
  }

  /** Discards what was staged since a mark, and with it every later mark. */
  public void rollbackTo(Mark mark) {
    truncate(mark.length);
    if (actions != null) {
      actions.subList(mark.actions, actions.size()).clear();
    }
    referenceAt = mark.referenceAt;
    if (spilled != null) {
      spilled.truncate(mark.spilledEnd);
    }
    if (hasSpilled()) {
      EventReference.setEnd(entries, referenceAt, mark.spilledEnd);
    }
  }

  /** Whether it has more than LISTEN changes. */
  public boolean notifies() {
    return length > 0;
  }

  /** Whether committing would change nothing. */
  public boolean isEmpty() {
    return length == 0 && actionCount() == 0;
  }

  /** Deletes its file, unless that was published. */
  @Override
  public void close() {
    if (spilled != null) {
      session.hub.dispatcher.eventFiles.discard(spilled);
    }
  }

  /**
   * Does everything that can be refused (N10); a refusal leaves nothing behind. Call it after
   * taking all row locks, since it may wait for a plugin. The result must be published or aborted,
   * and only after an abort may the stage be prepared again.
   */
  public PreparedNotify prepare() {
    reserve(preparedCopyBytes());
    if (hasEvents) {
      markCommitEnds();
    }
    ListenChanges changes =
        actions == null || actions.isEmpty() ? null : new ListenChanges(session.inbox(), actions);
    PreparedNotify prepared = hasSpilled()
        ? prepareWithFile(requireNonNull(spilled), changes)
        : new PreparedNotify(session, entries, length, channels(), changes, null);
    if (repeats != null) {
      session.lastBatchBytes = Math.min(length + length / 8, MAX_EXPECTED_BYTES);
    }
    prepared.reserve();
    return prepared;
  }

  private PreparedNotify prepareWithFile(EventFile file, @Nullable ListenChanges changes) {
    makeRoomFor(PADDING_BYTES);
    new EventReference(file.id, 0, 0).write(entries, length, PADDING_BYTES, session);
    return new PreparedNotify(session, entries, length + PADDING_BYTES, channels(), changes, file);
  }

  private void markCommitEnds() {
    Map<String, Integer> lastEvents = new HashMap<>();
    for (int at = 0; at < length; at += Entries.length(entries, at)) {
      if (Entries.isEvent(entries, at)) {
        lastEvents.put(severalChannels ? Entries.channel(entries, at) : "", at);
      } else if (spilled != null && EventReference.startsAt(entries, at)) {
        EventReference range = EventReference.read(entries, at);
        spilled.shares().forEach((channel, share) -> {
          if (range.has(share.lastAt)) {
            lastEvents.remove(channel);
          }
        });
      }
    }
    lastEvents.values().forEach(at -> Entries.setEndsCommit(entries, at));
    if (spilled != null) {
      spilled
          .shares()
          .forEach((channel, share) -> share.endsCommit = !lastEvents.containsKey(channel));
    }
  }

  /** A retained channel copies the entries into its chunks, and those into a log record. */
  private long preparedCopyBytes() {
    return 2L * length;
  }

  /** Reserves for what is staged, and for this much that is about to be allocated. */
  private void reserve(long moreBytes) {
    long bytes = moreBytes
        + entries.length
        + (repeats == null ? 0 : repeats.heapBytes())
        + (spilled == null ? 0 : EventFile.BUFFER_BYTES);
    if (bytes > UNRESERVED_BYTES || actions != null) {
      session.reserveStaged(bytes + (long) actionCount() * RESERVED_ACTION_BYTES);
    }
  }

  private List<String> channels() {
    if (length == 0) {
      return List.of();
    }
    if (!severalChannels && lastChannel != null) {
      return session.listOf(lastChannel);
    }
    Set<String> channels = new LinkedHashSet<>(spilledChannels());
    for (int at = 0, previous = -1; at < length; previous = at, at += Entries.length(entries, at)) {
      if (previous < 0 || !Entries.sameChannel(entries, at, previous)) {
        if (!EventReference.startsAt(entries, at) && channels.add(Entries.channel(entries, at))) {
          reserve(preparedCopyBytes() + (long) channels.size() * NAME_BYTES);
        }
      }
    }
    return List.copyOf(channels);
  }

  /** Made for the second entry, since a lone one cannot be a repeat. */
  private RepeatIndex repeats() {
    if (repeats == null) {
      repeats = new RepeatIndex(session.lastBatchBytes / length);
      repeats.add(entries, 0);
    } else if (repeats.isFull()) {
      reserve(repeats.heapBytes() * 2);
    }
    return repeats;
  }

  private void truncate(int newLength) {
    length = newLength;
    if (newLength == 0) {
      repeats = null;
    } else if (repeats != null) {
      repeats.truncate(newLength);
    }
  }

  /** The first entry gets just its own room, and small buffers grow faster than large ones. */
  private void grow(int needed) {
    if (entries.length == 0) {
      entries = session.takeSpare();
      if (needed <= entries.length) {
        return;
      }
    }
    long wanted = (long) entries.length * (entries.length < 1 << 16 ? 4 : 2);
    if (length > 0) { // a session's batches tend to be alike
      wanted = Math.max(wanted, session.lastBatchBytes);
    }
    long allowed = Math.min(wanted, session.hub.maxStagedBytes);
    int capacity = (int) Math.max(needed, allowed);
    reserve(capacity);
    entries = Arrays.copyOf(entries, capacity);
  }

  private void add(ListenChanges.Action action) {
    if (isTooLarge(length, actionCount() + 1)) {
      throw tooLarge();
    }
    if (actions == null) {
      actions = new ArrayList<>();
    }
    reserve(RESERVED_ACTION_BYTES);
    actions.add(action);
  }

  private int actionCount() {
    return actions == null ? 0 : actions.size();
  }

  private boolean isTooLarge(int entryBytes, int actionCount) {
    return entryBytes + (long) actionCount * ACTION_BYTES > session.hub.maxStagedBytes;
  }

  private BelfryException tooLarge() {
    return new BelfryException(
        SqlState.LIMIT_EXCEEDED,
        "this transaction's notifications and LISTEN changes would pass the limit of %s. Commit more often, or raise %s."
            .formatted(
                QueueSpace.describe(session.hub.maxStagedBytes), NotifyHub.TRANSACTION_SIZE));
  }
}
