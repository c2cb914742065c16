package dev.belfry.sql.catalog;

import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.CallTypes;
import dev.belfry.sql.spi.Variadic;
import dev.belfry.sql.spi.type.SqlType;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adapts a Java method to the one form in which all are called. Thread-safe. */
final class Invoker {
  /** The context and the types come before the arguments. */
  private static final int FIRST_ARGUMENT = 2;

  private final Method method;
  private final @Nullable Object receiver;
  private final List<Class<?>> parameters;
  private final int argumentCount;

  /** Made at the first call, since making one is slow. Threads that race make equal ones. */
  private @Nullable MethodHandle handle;

  /** Likewise. */
  private @Nullable CallLoop loop;

  Invoker(Method method, @Nullable Object receiver) {
    try {
      method.setAccessible(true);
    } catch (InaccessibleObjectException closed) {
      throw new IllegalArgumentException("its module does not open its package", closed);
    }
    this.method = method;
    this.receiver = receiver;
    this.parameters = List.of(method.getParameterTypes());
    int count = receiver == null && !Modifier.isStatic(method.getModifiers()) ? 1 : 0;
    for (Class<?> parameter : parameters) {
      count += JavaMethod.isSupplied(parameter) ? 0 : 1;
    }
    this.argumentCount = count;
    if (takes(SqlType.class) && takes(CallTypes.class)) {
      throw new IllegalArgumentException("it takes a SqlType or a CallTypes, not both");
    }
  }

  boolean takes(Class<?> parameter) {
    return parameters.contains(parameter);
  }

  /** With its receiver, if that is passed as one. */
  int argumentCount() {
    return argumentCount;
  }

  boolean isVariadic() {
    return Arrays.stream(method.getParameters())
        .anyMatch(parameter -> parameter.isAnnotationPresent(Variadic.class));
  }

  /** Takes the context, the types, and then two arguments or an array of more. */
  MethodHandle handle() throws IllegalAccessException {
    MethodHandle known = handle;
    if (known == null) {
      known = adapt(MethodHandles.lookup().unreflect(method));
      handle = known;
    }
    return known;
  }

  CallLoop loop() throws IOException, ReflectiveOperationException {
    CallLoop known = loop;
    if (known == null) {
      known = CallLoop.of(handle());
      loop = known;
    }
    return known;
  }

  @Override
  public String toString() {
    return method.getDeclaringClass().getName() + "." + method.getName();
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
      sources[i] = !JavaMethod.isSupplied(parameter)
          ? FIRST_ARGUMENT + arguments++
          : parameter == CallContext.class ? 0 : 1;
    }
    int passed = Math.max(arguments, JavaMethod.MAX_DIRECT_ARGUMENTS);
    MethodHandle arranged = MethodHandles.permuteArguments(
        erased, MethodType.genericMethodType(FIRST_ARGUMENT + passed), sources);
    return passed == JavaMethod.MAX_DIRECT_ARGUMENTS
        ? arranged
        : arranged.asSpreader(Object[].class, passed);
  }
}
