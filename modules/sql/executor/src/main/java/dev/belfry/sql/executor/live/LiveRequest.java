package dev.belfry.sql.executor.live;

import dev.belfry.api.BelfryException;
import dev.belfry.api.ReadTransaction;
import dev.belfry.sql.catalog.Dependencies;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.expression.SessionEnvironment;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One subscription as its session has asked for it. For the thread of its {@link LiveSession}. */
public interface LiveRequest {

  /** Makes a receiver's rows of a query's. It keeps no state. */
  interface RowPrinter {
    ResultRow print(@Nullable Object[] values, Frame frame);
  }

  /**
   * Equal for the requests of a session that differ only in their values, and so can share a plan.
   */
  Object shape();

  /**
   * Does work as one statement, with the user and the settings of the subscription. The next three
   * methods are for that work.
   *
   * @param nestedPlans is shown each plan that a function is about to run, and may throw
   */
  void run(
      BiConsumer<Dependencies, ReadTransaction> nestedPlans, Consumer<SessionEnvironment> work);

  /** Binds the query anew, and has the extensions leased while something is made of it. */
  <T> T bind(Function<BoundQuery, T> making);

  RowPrinter printer(BoundQuery query);

  /** The values of {@code $1}, {@code $2} and so on, in these versions of their types. */
  @Nullable
  Object[] values(List<SqlType> types);

  /** Passes on how the result has changed, up to a commit. It takes the changes over. */
  void publish(RowChanges changes, long commitNumber);

  /** Tells the receiver why the subscription has ended. Any thread may call this. */
  void fail(BelfryException reason);
}
