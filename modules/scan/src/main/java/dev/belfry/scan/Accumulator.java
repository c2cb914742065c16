package dev.belfry.scan;

import dev.belfry.api.Aggregate;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.SqlState;
import dev.belfry.api.Type;
import dev.belfry.spi.codec.Entries;
import dev.belfry.spi.codec.EntryBuffer;
import dev.belfry.spi.codec.Field;
import dev.belfry.spi.codec.KeyPart;
import dev.belfry.spi.codec.WordVector;
import dev.belfry.spi.codec.Words;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One aggregate of one group in one worker. */
interface Accumulator {
  /** Adds the entries {@code [from, to)} of a batch. */
  void add(Entries entries, int from, int to);

  /** Adds what another worker has gathered for the same aggregate. */
  void merge(Accumulator other);

  @Nullable
  Object result();

  /** One worker's access to a column, which its accumulators for that column share. */
  final class Input {
    final Field field;
    final Type type;
    final KeyPart order;
    final EntryBuffer scratch = new EntryBuffer();
    private final WordVector vector = new WordVector();
    private boolean loaded;

    Input(Field field) {
      this.field = field;
      type = field.column().type();
      order = KeyPart.ascending(type, true);
    }

    void requireOrder() {
      Column<?> column = field.column();
      if (!column.isOrdered()) {
        throw new BelfryException(
            SqlState.TYPE_MISMATCH,
            "column \"%s\" of type %s has no order".formatted(column.name(), column.typeName()));
      }
    }

    void startBatch() {
      loaded = false;
    }

    WordVector words(Entries entries) {
      if (!loaded) {
        field.readWords(entries, vector);
        loaded = true;
      }
      return vector;
    }

    /** How many of a word column's values in {@code [from, to)} are not NULL. */
    int countWords(Entries entries, int from, int to) {
      WordVector words = words(entries);
      if (words.nullCount() == 0 || to - from == entries.count()) {
        return to - from - words.nullCount();
      }
      int count = 0;
      for (int i = from; i < to; i++) {
        count += words.isNull(i) ? 0 : 1;
      }
      return count;
    }
  }

  /** Fails if the function does not apply to the column's type. */
  static Supplier<Accumulator> factory(Aggregate.Function function, @Nullable Input input) {
    if (input == null || function == Aggregate.Function.COUNT) {
      return () -> new Count(input);
    }
    if (function == Aggregate.Function.MIN || function == Aggregate.Function.MAX) {
      input.requireOrder();
      int sign = function == Aggregate.Function.MAX ? 1 : -1;
      return Words.holds(input.type)
          ? () -> new Extremes.OfWords(input, sign)
          : () -> new Extremes.OfForms(input, sign);
    }
    boolean average = function == Aggregate.Function.AVG;
    Column<?> column = input.field.column();
    return switch (input.type) {
      case INT2, INT4, INT8 -> () -> new Sums.OfIntegers(input, average);
      case FLOAT8 -> () -> new Sums.OfFloats(input, average);
      case NUMERIC -> () -> new Sums.OfNumerics(input, average);
      default ->
        throw new BelfryException(
            SqlState.TYPE_MISMATCH,
            "column \"%s\" of type %s has no %s"
                .formatted(column.name(), column.type(), average ? "average" : "sum"));
    };
  }

  /** Counts rows, or a column's values. */
  final class Count implements Accumulator {
    private final @Nullable Input input;
    private long count;

    Count(@Nullable Input input) {
      this.input = input;
    }

    @Override
    public void add(Entries entries, int from, int to) {
      if (input == null || !input.field.column().isNullable()) {
        count += to - from;
      } else if (Words.holds(input.type)) {
        count += input.countWords(entries, from, to);
      } else {
        for (int i = from; i < to; i++) {
          count += input.field.isNull(entries, i) ? 0 : 1;
        }
      }
    }

    @Override
    public void merge(Accumulator other) {
      count += ((Count) other).count;
    }

    @Override
    public Object result() {
      return count;
    }
  }
}
