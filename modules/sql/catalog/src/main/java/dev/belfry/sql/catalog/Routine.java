package dev.belfry.sql.catalog;

import static dev.belfry.sql.spi.Volatility.STABLE;
import static dev.belfry.sql.spi.Volatility.VOLATILE;

import dev.belfry.api.Aggregate;
import dev.belfry.slots.extension.LeaseCount;
import dev.belfry.sql.spi.SqlAggregate;
import dev.belfry.sql.spi.SqlOperator;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.Volatility;
import dev.belfry.sql.spi.WindowRows;
import dev.belfry.sql.spi.type.SqlType;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A function, operator or cast that an extension has.
 *
 * @param result for a table function, the type of its first column
 * @param leases must be held while it is called
 */
public record Routine(
    String name,
    List<SqlType> parameters,
    SqlType result,
    Traits traits,
    Body body,
    LeaseCount leases)
    implements Signature {

  /** What its {@link SqlTraits} say. */
  public record Traits(Volatility volatility, boolean quick, boolean acceptsNull) {}

  /** How it is called. */
  public sealed interface Body {}

  /** Gives one value. An operator may name its {@link SqlOperator#prefixFunction}. */
  public record Scalar(JavaMethod method, @Nullable String prefixFunction) implements Body {}

  /**
   * {@code start} makes a group's state, which is the first argument of the others.
   *
   * @param directArguments how many of the routine's first arguments go to {@code result}
   */
  public record Aggregating(
      SqlAggregate.Kind kind,
      JavaMethod start,
      JavaMethod add,
      @Nullable JavaMethod merge,
      JavaMethod result,
      int directArguments,
      Aggregate.@Nullable Function inScan)
      implements Body {}

  /** Takes the {@link WindowRows} before its arguments. */
  public record Windowed(JavaMethod method) implements Body {}

  /** Gives an iterator, each of whose items is a row. */
  public record Tabular(JavaMethod method, List<ResultField> columns) implements Body {}

  /** A table function's column. Without an accessor, it is the item itself. */
  public record ResultField(
      String name, SqlType type, @Nullable JavaMethod accessor) {}

  /** Whether a call may use the statement's transaction. */
  public boolean mayUseTransaction() {
    boolean hasContext = !(body instanceof Scalar scalar) || scalar.method().takesContext();
    return hasContext
        && (traits.volatility() == VOLATILE || (traits.volatility() == STABLE && !traits.quick()));
  }

  /** Whether a scan's workers may call it. */
  public boolean mayRunInWorker() {
    return traits.volatility() != VOLATILE && !mayUseTransaction();
  }

  @Override
  public String toString() {
    return Signature.describe(name, parameters);
  }
}
