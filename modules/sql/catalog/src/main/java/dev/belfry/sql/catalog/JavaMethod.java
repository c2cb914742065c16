package dev.belfry.sql.catalog;

import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An extension's method, as SQL calls it. Thread-safe. */
public final class JavaMethod {
  /** So many arguments are passed without an array. */
  public static final int MAX_DIRECT_ARGUMENTS = 2;

  /** The context and the type come before the arguments. */
  private static final int FIRST_ARGUMENT = 2;

  private final Method method;
  private final @Nullable Object receiver;
  private final @Nullable SqlType fixedElement;

  /** Made at the first call, since making one is slow. Threads that race make equal ones. */
  private @Nullable MethodHandle handle;

  /**
   * Wraps a method.
   *
   * @param receiver null if it is static, or if its receiver is its first argument
   * @param fixedElement what {@code Object} stands for, if the call does not decide that
   */
  JavaMethod(Method method, @Nullable Object receiver, @Nullable SqlType fixedElement) {
    try {
      method.setAccessible(true);
    } catch (InaccessibleObjectException closed) {
      throw new IllegalArgumentException("its module does not open its package", closed);
    }
    this.method = method;
    this.receiver = receiver;
    this.fixedElement = fixedElement;
  }

  /** Whether a Java parameter of this class is no argument in SQL. */
  static boolean isSupplied(Class<?> parameter) {
    return parameter == CallContext.class || parameter == SqlType.class;
  }

  boolean takesContext() {
    return Arrays.asList(method.getParameterTypes()).contains(CallContext.class);
  }

  /** Calls a method of at most two arguments. It ignores those that it does not have. */
  public @Nullable Object call(
      CallContext context, SqlType element, @Nullable Object first, @Nullable Object second) {
    try {
      return (Object) handle().invokeExact((Object) context, elementOr(element), first, second);
    } catch (Throwable thrown) {
      throw failure(thrown);
    }
  }

  /** Calls a method of any number of arguments. */
  public @Nullable Object call(CallContext context, SqlType element, @Nullable Object[] arguments) {
    int count = arguments.length;
    if (count <= MAX_DIRECT_ARGUMENTS) {
      return call(
          context, element, count > 0 ? arguments[0] : null, count > 1 ? arguments[1] : null);
    }
    try {
      return (Object) handle().invokeExact((Object) context, elementOr(element), arguments);
    } catch (Throwable thrown) {
      throw failure(thrown);
    }
  }

  /** What the statement fails with when the method, or an object that it gave, has thrown this. */
  public BelfryException failure(Throwable thrown) {
    if (thrown instanceof OutOfMemoryError fatal) {
      throw fatal;
    }
    return thrown instanceof BelfryException known
        ? known
        : new BelfryException(
            SqlError.EXTERNAL_ROUTINE.code(), this + " failed: " + thrown, thrown);
  }

  @Override
  public String toString() {
    return method.getDeclaringClass().getName() + "." + method.getName();
  }

  private Object elementOr(SqlType given) {
    return fixedElement == null ? given : fixedElement;
  }

  private MethodHandle handle() throws IllegalAccessException {
    MethodHandle known = handle;
    if (known == null) {
      known = adapt(MethodHandles.lookup().unreflect(method));
      handle = known;
    }
    return known;
  }

  /**
   * Its types are erased first, so that no handle that the JDK shares learns of a bundle's class.
   */
  private MethodHandle adapt(MethodHandle direct) {
    MethodType typed = direct.type();
    MethodHandle erased = direct.asType(typed.wrap()).asType(typed.generic());
    if (receiver != null) {
      erased = erased.bindTo(receiver);
      typed = typed.dropParameterTypes(0, 1);
    }
    int[] sources = new int[typed.parameterCount()];
    int arguments = 0;
    for (int i = 0; i < sources.length; i++) {
      Class<?> parameter = typed.parameterType(i);
      sources[i] = !isSupplied(parameter)
          ? FIRST_ARGUMENT + arguments++
          : parameter == CallContext.class ? 0 : 1;
    }
    int passed = Math.max(arguments, MAX_DIRECT_ARGUMENTS);
    MethodHandle arranged = MethodHandles.permuteArguments(
        erased, MethodType.genericMethodType(FIRST_ARGUMENT + passed), sources);
    return passed == MAX_DIRECT_ARGUMENTS ? arranged : arranged.asSpreader(Object[].class, passed);
  }
}
