package dev.belfry.engine.transaction;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Makes the order in which serializable transactions become visible one in which they could have
 * run alone. One that writes may commit only if nothing that it has read has changed since its
 * snapshot. One that only reads has seen a prefix of that order, and never fails. Thread-safe.
 *
 * <p>Commits under way may become visible in any order, so they must not affect each other's reads
 * either way. Time is counted in visible commits.
 */
final class SerialOrder {
  /** One transaction, from before its snapshot is taken until it has ended. */
  final class Member {
    final ReadSet reads;
    private final long begunAt = clock;
    private @Nullable WriteSet writes;

    private Member(ReadSet reads) {
      this.reads = reads;
    }
  }

  private record Commit(long visibleAt, WriteSet writes) {}

  private final long maxBytes;

  /** How many members began at each time. */
  private final NavigableMap<Long, Integer> beginnings = new TreeMap<>();

  private final List<Member> committing = new ArrayList<>();

  /** Those that some member's snapshot may lack, oldest first. */
  private final Deque<Commit> commits = new ArrayDeque<>();

  /** For the commits that there was no room for, when each tree was last written. */
  private final Map<Long, Long> summary = new HashMap<>();

  private long bytes;
  private long clock;

  SerialOrder(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  synchronized Member begin(ReadSet reads) {
    beginnings.merge(clock, 1, Integer::sum);
    return new Member(reads);
  }

  /** Fails unless it may commit. */
  synchronized void admit(Member member, WriteSet writes) {
    boolean conflicts = !summary.isEmpty()
        && member.reads.treeIds().stream()
            .anyMatch(tree -> summary.getOrDefault(tree, 0L) > member.begunAt);
    for (Iterator<Commit> newest = commits.descendingIterator(); !conflicts && newest.hasNext(); ) {
      Commit commit = newest.next();
      if (commit.visibleAt <= member.begunAt) {
        break;
      }
      conflicts = member.reads.isAffectedBy(commit.writes);
    }
    if (conflicts
        || committing.stream()
            .anyMatch(other -> other.reads.isAffectedBy(writes)
                || member.reads.isAffectedBy(requireNonNull(other.writes)))) {
      throw new BelfryException(
          SqlState.SERIALIZATION_FAILURE,
          "could not serialize access: another transaction has read what this one writes, or written what it has read. Retry.");
    }
    member.writes = writes;
    committing.add(member);
  }

  /** Call it once its commit is visible, or has failed. */
  synchronized void end(Member member) {
    beginnings.computeIfPresent(member.begunAt, (time, count) -> count == 1 ? null : count - 1);
    WriteSet writes = member.writes;
    if (writes != null) {
      committing.remove(member);
      commits.add(new Commit(++clock, writes));
      bytes += writes.heapBytes();
    }
    long oldest = beginnings.isEmpty() ? clock : beginnings.firstKey();
    while (!commits.isEmpty() && (commits.getFirst().visibleAt <= oldest || bytes > maxBytes)) {
      Commit dropped = commits.removeFirst();
      bytes -= dropped.writes.heapBytes();
      if (dropped.visibleAt > oldest) {
        dropped.writes.treeIds().forEach(tree -> summary.put(tree, dropped.visibleAt));
      }
    }
    summary.values().removeIf(writtenAt -> writtenAt <= oldest);
  }
}
