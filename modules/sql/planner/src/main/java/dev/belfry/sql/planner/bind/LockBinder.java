package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.LockWait;
import dev.belfry.sql.planner.bound.Select.TableLock;
import dev.belfry.sql.planner.bound.Source;
import dev.belfry.sql.planner.bound.Source.JoinSource;
import dev.belfry.sql.planner.bound.Source.TableSource;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.Query.Locking;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the tables that one query's FOR UPDATE and its kin apply to. */
final class LockBinder {
  private final List<Locking> clauses;
  private final List<TableLock> locks = new ArrayList<>(0);
  private final List<String> locked = new ArrayList<>(0);

  LockBinder(List<Locking> clauses) {
    this.clauses = clauses;
  }

  /** Of several clauses, the strongest lock counts, and the least patient way to wait. */
  @Nullable
  Locking of(String alias) {
    Locking merged = null;
    for (Locking clause : clauses) {
      if (clause.tables().isEmpty() || clause.tables().contains(alias)) {
        Locking earlier = merged == null ? clause : merged;
        merged = new Locking(
            Collections.max(List.of(clause.strength(), earlier.strength())),
            List.of(),
            clause.lockWait() == LockWait.WAIT || earlier.lockWait() == LockWait.NOWAIT
                ? earlier.lockWait()
                : clause.lockWait(),
            clause.position());
        locked.add(alias);
      }
    }
    return merged;
  }

  void add(Source named, List<TableSource> tables, Locking lock) {
    if (!tables.isEmpty()) {
      locks.add(new TableLock(named, tables, lock.strength(), lock.lockWait()));
    }
  }

  /** Fails if the query has a lock, though its rows are not those of tables. */
  void refuseIf(boolean condition, String reason) {
    if (condition && !clauses.isEmpty()) {
      throw SqlError.NOT_SUPPORTED.because("FOR UPDATE and FOR SHARE are not supported " + reason);
    }
  }

  /** Call it once FROM is bound. */
  List<TableLock> finish(@Nullable Source from, List<Range> ranges) {
    for (Locking clause : clauses) {
      for (String name : clause.tables()) {
        if (ranges.stream().noneMatch(range -> range.alias().equals(name))) {
          throw SqlError.UNKNOWN_TABLE.at(clause.position(), "FROM has no table " + quote(name));
        }
        refuseIf(!locked.contains(name), "on " + quote(name) + ", which is no table or subquery");
      }
    }
    if (from != null && !locks.isEmpty()) {
      from.flatten()
          .forEach(source -> refuseIf(
              source instanceof JoinSource join
                  && ((join.kind().keepsUnmatchedLeft() && hasLock(join.right()))
                      || (join.kind().keepsUnmatchedRight() && hasLock(join.left()))),
              "on the optional side of an outer join"));
    }
    return locks;
  }

  private boolean hasLock(Source side) {
    return side.flatten()
        .anyMatch(source -> locks.stream().anyMatch(lock -> lock.named() == source));
  }
}
