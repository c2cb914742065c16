package dev.belfry.sql.catalog;

import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.CallTypes;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An extension's method, as SQL calls it. Thread-safe. */
public final class JavaMethod {
  /** So many arguments are passed without an array. */
  public static final int MAX_DIRECT_ARGUMENTS = 2;

  /** What a plan has reserved for an expression covers a value up to this size. */
  public static final int SMALL_VALUE_BYTES = 256;

  private final Invoker invoker;

  /**
   * What the method gets for its {@link SqlType} or {@link CallTypes}. An instance always has it.
   */
  private final @Nullable Object types;

  /** How many of the last arguments are passed as one list; 0 for none. */
  private final int packed;

  /**
   * Wraps a method.
   *
   * @param receiver null if it is static, or if its receiver is its first argument
   * @param fixedElement what {@code Object} stands for, if the call does not decide that
   */
  JavaMethod(Method method, @Nullable Object receiver, @Nullable SqlType fixedElement) {
    this(new Invoker(method, receiver), fixedElement, 0);
  }

  JavaMethod(Invoker invoker, @Nullable Object types, int packed) {
    this.invoker = invoker;
    this.types = types;
    this.packed = packed;
  }

  /** Whether a Java parameter of this class is no argument in SQL. */
  static boolean isSupplied(Class<?> parameter) {
    return parameter == CallContext.class
        || parameter == SqlType.class
        || parameter == CallTypes.class;
  }

  boolean takesContext() {
    return invoker.takes(CallContext.class);
  }

  /** The method in one call, whose last {@code items} arguments go to a variadic parameter. */
  JavaMethod calledWith(ActualTypes actual, int items) {
    Object told = invoker.takes(CallTypes.class) ? actual : types != null ? types : actual.object();
    return new JavaMethod(invoker, told, items > 0 && invoker.isVariadic() ? items : 0);
  }

  JavaMethod returning(SqlType result) {
    return types instanceof ActualTypes actual
        ? new JavaMethod(invoker, actual.withResult(result), packed)
        : this;
  }

  /** Calls a method of at most two arguments. It ignores those that it does not have. */
  public @Nullable Object call(
      CallContext context, @Nullable Object first, @Nullable Object second) {
    if (packed > 0) {
      return call(context, new Object[] {first, second});
    }
    try {
      return (Object) invoker.handle().invokeExact((Object) context, types, first, second);
    } catch (Throwable thrown) {
      throw failure(thrown);
    }
  }

  /** Calls a method of any number of arguments. */
  public @Nullable Object call(CallContext context, @Nullable Object[] given) {
    @Nullable Object[] arguments = packed > 0 ? pack(given) : given;
    try {
      if (arguments.length > MAX_DIRECT_ARGUMENTS) {
        return (Object) invoker.handle().invokeExact((Object) context, types, arguments);
      }
      Object first = arguments.length > 0 ? arguments[0] : null;
      Object second = arguments.length > 1 ? arguments[1] : null;
      return (Object) invoker.handle().invokeExact((Object) context, types, first, second);
    } catch (Throwable thrown) {
      throw failure(thrown);
    }
  }

  /** Whether {@link #callEach} can call it. */
  public boolean suitsBatches() {
    return packed == 0 && invoker.argumentCount() <= MAX_DIRECT_ARGUMENTS && !takesContext();
  }

  /**
   * Calls it for the first {@code count} pairs of arguments, and reserves the large numerics that
   * it gives. A pair with a NULL gives NULL. The arrays need not be distinct.
   */
  public void callEach(
      CallContext context,
      @Nullable Object[] firsts,
      @Nullable Object[] seconds,
      @Nullable Object[] results,
      int count) {
    try {
      invoker.loop().run(types, firsts, seconds, results, count, context);
    } catch (Throwable thrown) {
      throw failure(thrown);
    }
  }

  /** What the statement fails with when the method, or an object that it gave, has thrown this. */
  public BelfryException failure(Throwable thrown) {
    if (thrown instanceof OutOfMemoryError fatal) {
      throw fatal;
    }
    if (thrown instanceof StackOverflowError) {
      return SqlError.TOO_COMPLEX.because("the calls nest too deeply");
    }
    return thrown instanceof BelfryException known
        ? known
        : new BelfryException(
            SqlError.EXTERNAL_ROUTINE.code(), this + " failed: " + thrown, thrown);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof JavaMethod that
        && invoker == that.invoker
        && Objects.equals(types, that.types)
        && packed == that.packed;
  }

  @Override
  public int hashCode() {
    return invoker.hashCode();
  }

  @Override
  public String toString() {
    return invoker.toString();
  }

  private @Nullable Object[] pack(@Nullable Object[] given) {
    int last = invoker.argumentCount() - 1;
    @Nullable Object[] arguments = Arrays.copyOf(given, last + 1);
    arguments[last] = Arrays.asList(Arrays.copyOfRange(given, last, last + packed));
    return arguments;
  }
}
