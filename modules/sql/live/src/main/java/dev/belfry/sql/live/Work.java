package dev.belfry.sql.live;

import dev.belfry.sql.live.step.TableChange;
import dev.belfry.sql.live.step.Watch;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What has happened to one subscription since it was last refreshed. For one thread at a time. */
final class Work {

  /** Running the query again is about as cheap as following more rows than this. */
  private static final int MAX_CHANGES = 100_000;

  static final int CHANGE_BYTES = 56;

  /** Those that it was routed by; null before the subscription has sent any. */
  @Nullable
  Set<Watch> watches;

  List<TableChange> changes = new ArrayList<>(2);
  long heapBytes;

  /** Whether the changes are not all here. There are none then. */
  boolean needsReload;

  /** Whether definitions, roles or extensions may have changed. */
  boolean hasDefinitions;

  Work(@Nullable Set<Watch> watches) {
    this.watches = watches;
  }

  /** Returns by how many bytes it has grown. */
  long add(TableChange change) {
    long before = heapBytes;
    if (changes.size() == MAX_CHANGES) {
      reload();
    } else if (!needsReload) {
      changes.add(change);
      heapBytes += CHANGE_BYTES + change.row().heapBytes();
    }
    return heapBytes - before;
  }

  void reload() {
    needsReload = true;
    changes = List.of();
    heapBytes = 0;
  }

  void addAll(Work later) {
    watches = later.watches;
    hasDefinitions |= later.hasDefinitions;
    if (later.needsReload) {
      reload();
    }
    later.changes.forEach(this::add);
  }
}
