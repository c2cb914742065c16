package dev.belfry.sql.arrays;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.spi.Volatility.STABLE;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.Default;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTableFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlArray;
import dev.belfry.sql.spi.type.SqlType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Between arrays and texts whose parts have a delimiter. */
@SqlTraits(volatility = IMMUTABLE, acceptsNull = true)
final class Delimited {
  private static final int MAX_CHARS = 64 << 20;
  private static final int BYTES_PER_PART = 48;

  /** Searching can be quadratic, so a long search can be cancelled. */
  private static final int STEPS_PER_CHECK = 1 << 20;

  private Delimited() {}

  /** NULL elements are left out, unless there is a text for them. */
  @SqlFunction
  @SqlTraits(volatility = STABLE, quick = true, acceptsNull = true)
  static @Nullable String arrayToString(
      @Nullable List<?> array,
      @Nullable String delimiter,
      @Default @Nullable String nullText,
      SqlType type,
      CallContext context) {
    if (array == null || delimiter == null) {
      return null;
    }
    StringJoiner out = new StringJoiner(delimiter);
    for (Object item : array) {
      String text = item == null ? nullText : type.format(item, context);
      if (text != null) {
        long length = (long) text.length() + delimiter.length();
        if (out.length() + length > MAX_CHARS) {
          throw SqlError.LIMIT_EXCEEDED.because("a text has at most " + MAX_CHARS + " characters");
        }
        context.reserve(2 * Character.BYTES * length);
        out.add(text);
      }
    }
    return out.toString();
  }

  @SqlFunction
  static @Nullable List<@Nullable String> stringToArray(
      @Nullable String text,
      @Nullable String delimiter,
      @Default @Nullable String nullText,
      CallContext context) {
    if (text == null) {
      return null;
    }
    context.reserve((long) Character.BYTES * text.length());
    List<@Nullable String> parts = new ArrayList<>();
    stringToTable(text, delimiter, nullText, context).forEachRemaining(part -> {
      SqlArray.checkCount(parts.size() + 1L);
      context.reserve(BYTES_PER_PART);
      parts.add(part);
    });
    return parts;
  }

  /** A NULL delimiter splits into characters, and an empty one not at all. */
  @SqlTableFunction
  @SuppressWarnings("NullAway") // it does not follow a nullable type argument into a lambda
  static Iterator<@Nullable String> stringToTable(
      @Nullable String text,
      @Nullable String delimiter,
      @Default @Nullable String nullText,
      CallContext context) {
    if (text == null || text.isEmpty()) {
      return Collections.emptyIterator();
    }
    Iterator<String> parts = delimiter == null
        ? text.codePoints().mapToObj(Character::toString).iterator()
        : split(text, delimiter, context);
    return Iterators.<String, @Nullable String>transform(
        parts, part -> part.equals(nullText) ? null : part);
  }

  private static Iterator<String> split(String text, String delimiter, CallContext context) {
    return new AbstractIterator<>() {
      private int start;
      private long steps;

      @Override
      protected @Nullable String computeNext() {
        if (start > text.length()) {
          return endOfData();
        }
        int end = delimiter.isEmpty() ? text.length() : start;
        for (; end < text.length() && !text.startsWith(delimiter, end); end++) {
          steps += delimiter.length();
          if (steps > STEPS_PER_CHECK) {
            steps = 0;
            context.checkStatement();
          }
        }
        String part = text.substring(start, end);
        start = end + Math.max(1, delimiter.length());
        return part;
      }
    };
  }
}
