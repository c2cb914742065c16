package dev.belfry.sql.catalog;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static dev.belfry.sql.spi.type.Types.ANYARRAY;
import static dev.belfry.sql.spi.type.Types.ANYELEMENT;
import static dev.belfry.sql.spi.type.Types.VOID;

import com.google.common.primitives.Primitives;
import dev.belfry.sql.spi.OfType;
import dev.belfry.sql.spi.WindowRows;
import dev.belfry.sql.spi.type.SqlType;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Finds the SQL types in a Java method's signature.
 *
 * @param anyType what {@code Object} stands for
 */
record JavaTypes(Map<String, SqlType> byName, SqlType anyType) {
  JavaTypes withObjectAs(String type) {
    return new JavaTypes(byName, named(type));
  }

  List<SqlType> parametersOf(Method method, boolean acceptsNull) {
    List<SqlType> types = new ArrayList<>();
    for (java.lang.reflect.Parameter parameter : method.getParameters()) {
      if (acceptsNull && parameter.getType().isPrimitive()) {
        throw new IllegalArgumentException(
            "it accepts NULL, which no " + parameter.getType() + " can be");
      }
      if (!JavaMethod.isSupplied(parameter.getType()) && parameter.getType() != WindowRows.class) {
        types.add(of(parameter.getParameterizedType(), parameter));
      }
    }
    return List.copyOf(types);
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
    if (raw != Object.class && raw != type.valueClass()) {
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
      return element == ANYELEMENT ? ANYARRAY : element.array().orElseThrow(() -> unknown(java));
    }
    return byName.values().stream()
        .filter(type -> type.valueClass() == raw)
        .findFirst()
        .orElseThrow(() -> unknown(java));
  }

  private SqlType named(String name) {
    SqlType type = byName.get(name);
    if (type == null) {
      throw new IllegalArgumentException("there is no type " + quote(name));
    }
    return type;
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
