package dev.belfry.sql.catalog;

import com.google.common.io.Resources;
import dev.belfry.api.Numeric;
import dev.belfry.sql.spi.CallContext;
import java.io.IOException;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import org.jspecify.annotations.Nullable;

/**
 * Calls one method for many rows. A handle is inlined only where it is a constant, so each method
 * that is called so gets a class of its own, as a copy of {@link Template}.
 */
interface CallLoop {
  /** As {@link JavaMethod#callEach}. */
  void run(
      @Nullable Object types,
      @Nullable Object[] firsts,
      @Nullable Object[] seconds,
      @Nullable Object[] results,
      int count,
      CallContext context)
      throws Throwable;

  /** The handle takes what {@link Invoker#handle} does. */
  static CallLoop of(MethodHandle handle) throws IOException, ReflectiveOperationException {
    byte[] template =
        Resources.toByteArray(Resources.getResource(CallLoop.class, "CallLoop$Template.class"));
    Class<?> copy = MethodHandles.lookup()
        .defineHiddenClassWithClassData(template, handle, true)
        .lookupClass();
    return (CallLoop) copy.getDeclaredConstructor().newInstance();
  }

  /** Only its copies are ever used. */
  final class Template implements CallLoop {
    private static final MethodHandle HANDLE = handleOfCopy();

    @Override
    public void run(
        @Nullable Object types,
        @Nullable Object[] firsts,
        @Nullable Object[] seconds,
        @Nullable Object[] results,
        int count,
        CallContext context)
        throws Throwable {
      for (int i = 0; i < count; i++) {
        Object first = firsts[i];
        Object second = seconds[i];
        Object result = first == null || second == null
            ? null
            : (Object) HANDLE.invokeExact((Object) context, types, first, second);
        if (result instanceof Numeric number && number.heapBytes() > JavaMethod.SMALL_VALUE_BYTES) {
          context.reserve(number.heapBytes());
        }
        results[i] = result;
      }
    }

    private static MethodHandle handleOfCopy() {
      try {
        return MethodHandles.classData(
            MethodHandles.lookup(), ConstantDescs.DEFAULT_NAME, MethodHandle.class);
      } catch (IllegalAccessException e) {
        throw new LinkageError("a class cannot read its own data", e);
      }
    }
  }
}
