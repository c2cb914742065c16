package dev.belfry.engine.transaction;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.belfry.storage.stage.Change;
import dev.belfry.storage.stage.Layer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Which rows the recent commits have deleted or given another key, so that a writer can find a row
 * that it read before them. Thread-safe.
 *
 * <p>A commit is added after it is visible and before its locks are released, so whoever has locked
 * a key finds every departure from it. It is kept until the transactions that began before it have
 * ended. Keys are reused, but the row that had a key as of some commit is the one that left it
 * first after that commit.
 */
final class KeyHistory {
  /** A {@link Departure}, its arrays' headers and its nodes in the index. */
  private static final int BYTES_PER_DEPARTURE = 128;

  private static final Comparator<Departure> ORDER = Comparator.comparingLong(Departure::treeId)
      .thenComparing(Departure::key, Arrays::compare)
      .thenComparingLong(Departure::commitNumber);

  /** A row's leaving {@code key}, for {@code newKey} or, if that is empty, for good. */
  @SuppressWarnings("ArrayRecordComponent") // Compared only by ORDER.
  record Departure(long treeId, byte[] key, long commitNumber, byte[] newKey) {
    private long bytes() {
      return (long) BYTES_PER_DEPARTURE + key.length + newKey.length;
    }
  }

  /**
   * The departures of a commit that had spilled them. They take no heap, and are never forgotten.
   */
  private record Spilled(long commitNumber, long treeId, List<Run> runs) {}

  private final long maxBytes;
  private final List<Spilled> spilled = new CopyOnWriteArrayList<>();
  private final NavigableSet<Departure> index = new ConcurrentSkipListSet<>(ORDER);

  /** By tree, the last commit that was still watched when it was dropped for lack of memory. */
  private final Map<Long, Long> forgotten = new ConcurrentHashMap<>();

  private final ReentrantLock changing = new ReentrantLock();

  @GuardedBy("changing")
  private final Queue<Departure> oldestFirst = new ArrayDeque<>();

  @GuardedBy("changing")
  private long bytes;

  /** Oldest first. */
  @GuardedBy("watches")
  private final Set<Watch> watches = new LinkedHashSet<>();

  private volatile boolean empty = true;

  KeyHistory(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  /** Starts keeping every commit after the newest. Call it before the first read. */
  Watch watch(LongSupplier newestCommit) {
    synchronized (watches) {
      Watch watch = new Watch(newestCommit.getAsLong());
      watches.add(watch);
      return watch;
    }
  }

  /**
   * Adds a commit's departures from one tree, as {@link StagedTree.Kind#DEPARTURES} has them. They
   * are all in the heap or all in runs.
   */
  @SuppressWarnings("GuardedBy") // The visitor runs at once.
  void add(long commitNumber, long treeId, Writes departures) {
    if (commitNumber <= oldestWatched()) {
      return;
    }
    changing.lock();
    try {
      empty = false;
      if (!departures.runs().isEmpty()) {
        departures.runs().forEach(run -> run.tree().retain());
        spilled.add(new Spilled(commitNumber, treeId, departures.runs()));
      }
      departures.recent().forEach(change -> {
        Departure departure =
            new Departure(treeId, change.key(), commitNumber, requireNonNull(change.value()));
        index.add(departure);
        oldestFirst.add(departure);
        bytes += departure.bytes();
      });
      trim();
    } finally {
      changing.unlock();
    }
  }

  private long oldestWatched() {
    synchronized (watches) {
      return watches.isEmpty() ? Long.MAX_VALUE : watches.iterator().next().startCommit;
    }
  }

  @GuardedBy("changing")
  private void trim() {
    long watched = oldestWatched();
    for (Departure first; (first = oldestFirst.peek()) != null; oldestFirst.remove()) {
      if (first.commitNumber > watched) {
        if (bytes <= maxBytes) {
          break;
        }
        forgotten.merge(first.treeId, first.commitNumber, Math::max);
      }
      index.remove(first);
      bytes -= first.bytes();
    }
    forgotten.values().removeIf(commitNumber -> commitNumber <= watched);
    for (Spilled commit : List.copyOf(spilled)) {
      if (commit.commitNumber <= watched) {
        spilled.remove(commit);
        commit.runs.forEach(run -> run.tree().close());
      }
    }
    empty = oldestFirst.isEmpty() && spilled.isEmpty() && forgotten.isEmpty();
  }

  /** One transaction's interest in the commits that follow its start. */
  final class Watch implements AutoCloseable {
    private final long startCommit;

    private Watch(long startCommit) {
      this.startCommit = startCommit;
    }

    /** How the row that had a key at a commit has left it; null if it has not. */
    @Nullable
    Departure departureAfter(long commitNumber, long treeId, byte[] key) {
      if (empty) {
        return null;
      }
      long after = Math.max(commitNumber, startCommit);
      Departure first = index.higher(new Departure(treeId, key, after, key));
      if (first != null && (first.treeId != treeId || !Arrays.equals(first.key, key))) {
        first = null;
      }
      for (Spilled commit : spilled) { // this watch keeps those after its start from being freed
        if (commit.treeId == treeId
            && commit.commitNumber > after
            && (first == null || commit.commitNumber < first.commitNumber)) {
          Change found = Run.find(commit.runs, key, Layer.NO_STAMP);
          if (found != null) {
            first = new Departure(treeId, key, commit.commitNumber, requireNonNull(found.value()));
          }
        }
      }
      return first;
    }

    /** Whether departures after this commit may be missing. Ask it after looking for one. */
    boolean hasGapAfter(long commitNumber, long treeId) {
      return !empty && forgotten.getOrDefault(treeId, 0L) > Math.max(commitNumber, startCommit);
    }

    /** Does not wait for a commit that is being added, since that one trims as well. */
    @Override
    public void close() {
      synchronized (watches) {
        watches.remove(this);
      }
      if (!empty && changing.tryLock()) {
        try {
          trim();
        } finally {
          changing.unlock();
        }
      }
    }
  }
}
