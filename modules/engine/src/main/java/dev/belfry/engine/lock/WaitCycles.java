package dev.belfry.engine.lock;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Searches the waits for a cycle, under the lock table's mutex.
 *
 * <p>A waiter in a queue is taken to wait for every holder of its lock, since those ahead of it
 * wait for nothing but the same holders. So the search reads no queue and visits each lock's
 * holders once, and a crowd behind one row costs it nothing. A cycle is a deadlock only if each of
 * its steps is a conflict. Any other step goes away when its waiter is allowed to overtake the
 * queue.
 */
final class WaitCycles {
  private WaitCycles() {}

  /** The shortest chain of waits from {@code start} back to itself; empty if there is none. */
  static List<LockOwner> through(LockOwner start) {
    Map<LockOwner, LockOwner> reachedFrom = new HashMap<>();
    Set<Lock> visited = new HashSet<>();
    Queue<LockOwner> frontier = new ArrayDeque<>(List.of(start));
    while (!frontier.isEmpty()) {
      LockOwner waiter = frontier.remove();
      LockRequest wanted = waiter.waiting;
      if (wanted == null || (!wanted.overtakes && !visited.add(wanted.lock))) {
        continue;
      }
      for (LockRequest holder : wanted.lock.holders()) {
        if (wanted.overtakes && !wanted.isBlockedBy(holder)) {
          continue;
        }
        if (holder.owner.session == start) {
          return chainTo(waiter, reachedFrom);
        }
        if (reachedFrom.putIfAbsent(holder.owner.session, waiter) == null) {
          frontier.add(holder.owner.session);
        }
      }
    }
    return List.of();
  }

  /** The first claim of a cycle that does not conflict with the next owner's hold, if any. */
  static @Nullable LockRequest firstWithoutConflict(List<LockOwner> cycle) {
    for (int i = 0; i < cycle.size(); i++) {
      LockRequest claim = requireNonNull(cycle.get(i).waiting);
      LockOwner next = cycle.get((i + 1) % cycle.size());
      if (claim.lock.holders().stream()
          .noneMatch(holder -> holder.owner.session == next && claim.isBlockedBy(holder))) {
        return claim;
      }
    }
    return null;
  }

  private static List<LockOwner> chainTo(LockOwner last, Map<LockOwner, LockOwner> reachedFrom) {
    List<LockOwner> chain = new ArrayList<>();
    for (LockOwner owner = last; owner != null; owner = reachedFrom.get(owner)) {
      chain.add(owner);
    }
    Collections.reverse(chain);
    return chain;
  }
}
