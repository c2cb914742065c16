package dev.belfry.sql.catalog;

import static dev.belfry.sql.spi.type.Types.TEXT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.slots.extension.LeaseCount;
import dev.belfry.sql.spi.OfType;
import dev.belfry.sql.spi.SqlAggregate;
import dev.belfry.sql.spi.SqlCast;
import dev.belfry.sql.spi.SqlExtension;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlOperator;
import dev.belfry.sql.spi.SqlTableFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.type.SqlType;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What is wrong with an extension is said in its refusal. */
class CatalogTest {
  static final class Twice {
    @SqlFunction
    static long twice(long value) {
      return 2 * value;
    }
  }

  static final class UnknownClass {
    @SqlFunction
    static int size(Path file) {
      return file.getNameCount();
    }
  }

  static final class BadName {
    @SqlFunction("Twice Over")
    static void named() {}
  }

  static final class NullPrimitive {
    @SqlFunction
    @SqlTraits(acceptsNull = true)
    static int same(int value) {
      return value;
    }
  }

  static final class UndecidedResult {
    @SqlFunction
    static Object anything() {
      return 1;
    }
  }

  static final class NotStatic {
    @SqlFunction
    void mine() {}
  }

  static final class WrongTypeName {
    @SqlFunction
    static int length(@OfType("int4") String text) {
      return text.length();
    }
  }

  static final class ThreeOperands {
    @SqlOperator("+")
    static int sum(int a, int b, int c) {
      return a + b + c;
    }
  }

  static final class SecondEquality {
    @SqlOperator("=")
    static boolean same(int a, int b) {
      return a == b;
    }
  }

  static final class CastToItself {
    @SqlCast
    static int same(int value) {
      return value;
    }
  }

  static final class StateWithoutResult {
    @SqlAggregate
    static StringJoiner gather() {
      return new StringJoiner(",");
    }
  }

  static final class NoIterator {
    @SqlTableFunction
    static List<String> rows() {
      return List.of();
    }
  }

  static List<Arguments> faults() {
    return List.of(
        Arguments.of(Twice.class, "function twice(bigint) exists already"),
        Arguments.of(UnknownClass.class, "no SQL type has values of java.nio.file.Path"),
        Arguments.of(BadName.class, "\"Twice Over\" is no name"),
        Arguments.of(NullPrimitive.class, "it accepts NULL, which no int can be"),
        Arguments.of(UndecidedResult.class, "no argument says which"),
        Arguments.of(NotStatic.class, "neither static nor a method of the extension"),
        Arguments.of(WrongTypeName.class, "is a java.lang.Integer, not a java.lang.String"),
        Arguments.of(ThreeOperands.class, "one or two operands"),
        Arguments.of(SecondEquality.class, "operator =(integer, integer) exists already"),
        Arguments.of(CastToItself.class, "one of another type"),
        Arguments.of(StateWithoutResult.class, "needs the public methods add(...) and result()"),
        Arguments.of(NoIterator.class, "returns an Iterator"));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void faultyRoutineIsNamed(Class<?> holder, String reason) {
    Catalog catalog = Catalog.CORE.with(extension(Twice.class), new LeaseCount());
    assertThatThrownBy(() -> catalog.with(extension(holder), new LeaseCount()))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageStartingWith(holder.getName() + ".")
        .hasMessageContaining(reason);
    assertThat(catalog.functions("twice")).hasSize(1);
  }

  @Test
  void typeThatExistsIsRefused() {
    SqlExtension extension = new SqlExtension() {
      @Override
      public List<SqlType> types() {
        return List.of(TEXT);
      }
    };
    assertThatThrownBy(() -> Catalog.CORE.with(extension, new LeaseCount()))
        .hasMessage("type text exists already");
  }

  private static SqlExtension extension(Class<?> holder) {
    return new SqlExtension() {
      @Override
      public List<Class<?>> routines() {
        return List.of(holder);
      }
    };
  }
}
