package dev.belfry.sql.catalog;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static dev.belfry.sql.spi.type.Types.ANYARRAY;
import static dev.belfry.sql.spi.type.Types.ANYELEMENT;
import static dev.belfry.sql.spi.type.Types.ANYENUM;
import static dev.belfry.sql.spi.type.Types.VOID;

import com.google.common.primitives.Primitives;
import dev.belfry.sql.spi.Default;
import dev.belfry.sql.spi.Named;
import dev.belfry.sql.spi.OfType;
import dev.belfry.sql.spi.Variadic;
import dev.belfry.sql.spi.WindowRows;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the SQL types in a Java method's signature.
 *
 * @param anyType what {@code Object} stands for
 */
record JavaTypes(Map<String, SqlType> byName, Map<Class<?>, SqlType> byClass, SqlType anyType) {
  JavaTypes withObjectAs(String type) {
    return new JavaTypes(byName, byClass, named(type));
  }

  List<SqlType> parametersOf(Method method, boolean acceptsNull) {
    List<SqlType> types = new ArrayList<>();
    for (java.lang.reflect.Parameter parameter : method.getParameters()) {
      if (acceptsNull && parameter.getType().isPrimitive()) {
        throw new IllegalArgumentException(
            "it accepts NULL, which no " + parameter.getType() + " can be");
      }
      if (isArgument(parameter)) {
        types.add(of(parameter.getParameterizedType(), parameter));
      }
    }
    return List.copyOf(types);
  }

  /** The names, defaults and variadic parameter that a method's annotations give. */
  static Routine.Convention conventionOf(Method method) {
    List<String> names = new ArrayList<>();
    List<@Nullable String> defaults = new ArrayList<>();
    boolean variadic = false;
    for (java.lang.reflect.Parameter parameter : method.getParameters()) {
      if (isArgument(parameter)) {
        Named name = parameter.getAnnotation(Named.class);
        Default fallback = parameter.getAnnotation(Default.class);
        names.add(name == null ? "" : name.value());
        if (fallback != null) {
          defaults.add(fallback.value().length == 0 ? null : fallback.value()[0]);
        } else if (!defaults.isEmpty()) {
          throw new IllegalArgumentException("a parameter after one with a default needs one too");
        }
        boolean isMarked = parameter.isAnnotationPresent(Variadic.class);
        if (variadic || (isMarked && parameter.getType() != List.class)) {
          throw new IllegalArgumentException("only a List that comes last can be variadic");
        }
        variadic = isMarked;
      }
    }
    return new Routine.Convention(names, defaults, variadic);
  }

  SqlType resultOf(Method method) {
    return method.getReturnType() == void.class ? VOID : of(method.getGenericReturnType(), method);
  }

  /** The type of a parameter or result, which {@code declaration} may name. */
  SqlType of(Type java, AnnotatedElement declaration) {
    OfType given = declaration.getAnnotation(OfType.class);
    if (given == null) {
      return of(java);
    }
    SqlType type = named(given.value());
    Class<?> raw = rawClassOf(java);
    boolean packsAny = type == Types.ANY && declaration.isAnnotationPresent(Variadic.class);
    if (raw != Object.class && raw != type.valueClass() && !packsAny) {
      throw new IllegalArgumentException("a value of type %s is a %s, not a %s"
          .formatted(type, type.valueClass().getName(), raw.getName()));
    }
    return type;
  }

  /** What a list or an iterator has. */
  static Type itemOf(Type java) {
    Type item = java instanceof ParameterizedType generic
        ? generic.getActualTypeArguments()[0]
        : Object.class;
    return item instanceof WildcardType wildcard ? wildcard.getUpperBounds()[0] : item;
  }

  private SqlType of(Type java) {
    Class<?> raw = rawClassOf(java);
    if (raw == Object.class) {
      return anyType;
    }
    if (raw == List.class) {
      SqlType element = of(itemOf(java));
      return element == ANYELEMENT || element == ANYENUM
          ? ANYARRAY
          : element.array().orElseThrow(() -> unknown(java));
    }
    return Optional.ofNullable(byClass.get(raw)).orElseThrow(() -> unknown(java));
  }

  private SqlType named(String name) {
    SqlType type = byName.get(name);
    if (type == null) {
      throw new IllegalArgumentException("there is no type " + quote(name));
    }
    return type;
  }

  private static boolean isArgument(java.lang.reflect.Parameter parameter) {
    return !JavaMethod.isSupplied(parameter.getType()) && parameter.getType() != WindowRows.class;
  }

  private static Class<?> rawClassOf(Type java) {
    Type raw = java instanceof ParameterizedType generic ? generic.getRawType() : java;
    if (raw instanceof Class<?> plain) {
      return Primitives.wrap(plain);
    }
    throw unknown(java);
  }

  private static IllegalArgumentException unknown(Type java) {
    return new IllegalArgumentException("no SQL type has values of " + java.getTypeName());
  }
}
