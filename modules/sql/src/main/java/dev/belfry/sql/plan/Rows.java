package dev.belfry.sql.plan;

import dev.belfry.sql.expression.Values;
import java.util.Iterator;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A stream of rows, each valid until the next is asked for. */
public interface Rows extends AutoCloseable {
  Rows NONE = () -> null;

  /** The next row; null at the end. */
  @Nullable
  Values next();

  @Override
  default void close() {}

  static Rows of(Iterable<? extends Values> rows) {
    Iterator<? extends Values> rest = rows.iterator();
    return () -> rest.hasNext() ? rest.next() : null;
  }

  /** Rows that are drawn from these, and whose closing closes these. */
  default Rows feeding(Rows derived) {
    Rows source = this;
    return new Rows() {
      @Override
      public @Nullable Values next() {
        return derived.next();
      }

      @Override
      public void close() {
        source.close();
      }
    };
  }

  default Rows filter(Predicate<Values> test) {
    return feeding(() -> {
      Values row = next();
      while (row != null && !test.test(row)) {
        row = next();
      }
      return row;
    });
  }

  /** Replaces each row, and drops those that become null. */
  default Rows map(Function<Values, @Nullable Values> change) {
    return feeding(() -> {
      for (Values row = next(); row != null; row = next()) {
        Values changed = change.apply(row);
        if (changed != null) {
          return changed;
        }
      }
      return null;
    });
  }

  /** Asks for no row beyond the limit. */
  default Rows slice(long offset, long limit) {
    long[] seen = {0};
    long[] given = {0};
    Rows rest = offset == 0 ? this : filter(row -> seen[0]++ >= offset);
    return feeding(() -> given[0]++ < limit ? rest.next() : null);
  }
}
