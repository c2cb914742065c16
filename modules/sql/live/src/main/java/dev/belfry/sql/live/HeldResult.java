package dev.belfry.sql.live;

import com.google.common.collect.Sets;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Reservation;
import dev.belfry.api.SqlState;
import dev.belfry.sql.executor.live.ResultRow;
import dev.belfry.sql.executor.live.RowChanges;
import dev.belfry.sql.live.step.Memory;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The rows that a subscription's receiver will have once it has read all that was sent. */
final class HeldResult implements AutoCloseable {

  private final Supplier<Reservation> reservations;
  private Map<ResultRow, Integer> counts = new HashMap<>(0);
  private Memory memory;

  HeldResult(Supplier<Reservation> reservations) {
    this.reservations = reservations;
    this.memory = new Memory(reservations.get());
  }

  /** Takes a whole new result, and returns how it differs. After a failure it is unchanged. */
  RowChanges replace(Consumer<Consumer<ResultRow>> source) {
    Map<ResultRow, Integer> fresh = new LinkedHashMap<>();
    Memory spare = new Memory(reservations.get());
    try {
      Memory filling = spare;
      source.accept(row -> {
        if (fresh.merge(row, 1, Math::addExact) == 1) {
          filling.change(bytesOf(row));
        }
      });
      filling.settle();
      RowChanges changes = new RowChanges();
      for (ResultRow row : Sets.union(fresh.keySet(), counts.keySet())) {
        int growth = fresh.getOrDefault(row, 0) - counts.getOrDefault(row, 0);
        if (growth != 0) {
          changes.add(row, growth);
        }
      }
      counts = fresh;
      spare = memory;
      memory = filling;
      return changes;
    } finally {
      spare.close();
    }
  }

  /** After a failure it is of no use. */
  void apply(RowChanges changes) {
    changes.lost().forEach((row, count) -> add(row, -count));
    changes.gained().forEach(this::add);
    memory.settle();
  }

  @Override
  public void close() {
    counts = new HashMap<>(0);
    memory.close();
  }

  private void add(ResultRow row, int growth) {
    int before = counts.getOrDefault(row, 0);
    int after = Math.addExact(before, growth);
    if (after < 0) {
      throw new BelfryException(
          SqlState.WRONG_STATE,
          "a row of the live query came out differently the second time. Is a function"
              + " declared IMMUTABLE that is not?");
    } else if (after == 0) {
      counts.remove(row);
      memory.change(-bytesOf(row));
    } else if (counts.put(row, after) == null) {
      memory.change(bytesOf(row));
    }
  }

  private static long bytesOf(ResultRow row) {
    return RowChanges.ENTRY_BYTES + row.heapBytes();
  }
}
