package dev.belfry.engine.lock;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;

/**
 * Searches the waits for a cycle, under the lock table's mutex.
 *
 * <p>A waiter waits for every other holder of its lock: either it conflicts with them, or the head
 * of its queue does. Those ahead of it wait for nothing but the same holders. So the search reads
 * no queue and visits each lock's holders once, and a crowd behind one row costs it nothing.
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
      // The start may itself hold the lock that it waits for, so that one stays to be visited.
      if (wanted == null || (waiter != start && !visited.add(wanted.lock))) {
        continue;
      }
      for (LockRequest holder : wanted.lock.holders()) {
        if (holder.owner == start && waiter != start) {
          return chainTo(waiter, reachedFrom);
        }
        if (holder.owner != waiter && reachedFrom.putIfAbsent(holder.owner, waiter) == null) {
          frontier.add(holder.owner);
        }
      }
    }
    return List.of();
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
