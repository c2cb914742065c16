package dev.belfry.sql.catalog;

import static dev.belfry.sql.spi.Volatility.STABLE;
import static dev.belfry.sql.spi.Volatility.VOLATILE;
import static dev.belfry.sql.spi.type.Types.ANYARRAY;
import static dev.belfry.sql.spi.type.Types.ANYCOMPATIBLE;
import static dev.belfry.sql.spi.type.Types.ANYCOMPATIBLEARRAY;
import static dev.belfry.sql.spi.type.Types.ANYELEMENT;

import dev.belfry.api.Aggregate;
import dev.belfry.slots.extension.LeaseCount;
import dev.belfry.sql.spi.SqlAggregate;
import dev.belfry.sql.spi.SqlOperator;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.Volatility;
import dev.belfry.sql.spi.WindowRows;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A function, operator or cast that an extension or a database has. A call runs an
 * {@linkplain RoutineLookup#instantiate instance} of it.
 *
 * @param result for a table function, the type of its first column
 * @param stored what it is made of, if it is a database's own
 * @param leases must be held while it is called
 */
public record Routine(
    String name,
    List<SqlType> parameters,
    Convention convention,
    SqlType result,
    Traits traits,
    Body body,
    LeaseCount leases,
    @Nullable StoredRoutine stored)
    implements Signature {

  /** What its {@link SqlTraits} say. */
  public record Traits(Volatility volatility, boolean quick, boolean acceptsNull) {}

  /**
   * How a call may give its arguments.
   *
   * @param names those of the first parameters, with an empty one for a parameter that has none
   * @param defaults the texts of the last parameters' defaults; null for NULL
   */
  public record Convention(
      List<String> names, List<@Nullable String> defaults, boolean isVariadic) {
    static final Convention POSITIONAL = new Convention(List.of(), List.of(), false);
  }

  /** How it is called. */
  public sealed interface Body {
    /** The same with other methods and column types. */
    Body map(UnaryOperator<JavaMethod> methods, UnaryOperator<SqlType> types);
  }

  /** Gives one value. An operator may name its {@link SqlOperator#prefixFunction}. */
  public record Scalar(JavaMethod method, @Nullable String prefixFunction) implements Body {
    @Override
    public Body map(UnaryOperator<JavaMethod> methods, UnaryOperator<SqlType> types) {
      return new Scalar(methods.apply(method), prefixFunction);
    }
  }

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
      implements Body {
    @Override
    public Body map(UnaryOperator<JavaMethod> methods, UnaryOperator<SqlType> types) {
      return new Aggregating(
          kind,
          methods.apply(start),
          methods.apply(add),
          merge == null ? null : methods.apply(merge),
          methods.apply(result),
          directArguments,
          inScan);
    }
  }

  /** Takes the {@link WindowRows} before its arguments. */
  public record Windowed(JavaMethod method) implements Body {
    @Override
    public Body map(UnaryOperator<JavaMethod> methods, UnaryOperator<SqlType> types) {
      return new Windowed(methods.apply(method));
    }
  }

  /** Gives an iterator, each of whose items is a row. */
  public record Tabular(JavaMethod method, List<ResultField> columns) implements Body {
    @Override
    public Body map(UnaryOperator<JavaMethod> methods, UnaryOperator<SqlType> types) {
      return new Tabular(
          methods.apply(method),
          columns.stream()
              .map(one -> new ResultField(one.name(), types.apply(one.type()), one.accessor()))
              .toList());
    }
  }

  /** A table function's column. Without an accessor, it is the item itself. */
  public record ResultField(
      String name, SqlType type, @Nullable JavaMethod accessor) {}

  /** A parameter's type; with {@code spreads}, for the variadic one that of its items. */
  SqlType parameterAt(int place, boolean spreads) {
    SqlType type = parameters.get(place);
    if (!spreads || place < parameters.size() - 1) {
      return type;
    }
    return type == ANYARRAY
        ? ANYELEMENT
        : type == ANYCOMPATIBLEARRAY ? ANYCOMPATIBLE : type.element().orElse(type);
  }

  /**
   * The number by which clients know it. It follows from its signature, as a bundle's type's does.
   */
  public long oid() {
    return stored != null ? stored.object().oid() : (1L << 30) | (toString().hashCode() >>> 2);
  }

  /** An instance that gives a {@code record}, for a call that says which. */
  public Routine returning(RowType row) {
    if (stored != null) {
      return stored.returning(row).asRoutine();
    }
    Body typed =
        body.map(method -> method.returning(row), type -> type == Types.RECORD ? row : type);
    return new Routine(name, parameters, convention, row, traits, typed, leases, null);
  }

  /** Whether a call may use the statement's transaction. */
  public boolean mayUseTransaction() {
    boolean hasContext = !(body instanceof Scalar scalar) || scalar.method().takesContext();
    return stored != null
        || (hasContext
            && (traits.volatility() == VOLATILE
                || (traits.volatility() == STABLE && !traits.quick())));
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
