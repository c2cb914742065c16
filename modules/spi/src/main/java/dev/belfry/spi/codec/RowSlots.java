package dev.belfry.spi.codec;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The places for columns in a table's rows, oldest first. A dropped column keeps its place, so
 * neither adding nor dropping one touches a row. Immutable.
 *
 * @param generation goes up whenever the rows are rewritten in a way that older ones do not fit
 */
public record RowSlots(int generation, List<Slot> slots) {
  /**
   * One place.
   *
   * @param number that of its {@linkplain Table#number column}
   * @param droppedBytes {@link #IN_USE}, or what a dropped column of fixed width took, or else 0
   * @param backfill the plain form of what a row older than the column holds, or null for NULL
   */
  @SuppressWarnings("ArrayRecordComponent") // never changed
  public record Slot(int number, int droppedBytes, byte @Nullable [] backfill) {
    /** Marks a column that has not been dropped. */
    public static final int IN_USE = -1;

    boolean isDropped() {
      return droppedBytes != IN_USE;
    }
  }

  /** Those of a table that has never lost a column. */
  public static RowSlots of(Table table) {
    List<Slot> slots = new ArrayList<>();
    for (Column<?> column : table.allColumns()) {
      slots.add(slotOf(table.number(slots.size()), column));
    }
    return new RowSlots(0, List.copyOf(slots));
  }

  /** The number for another column. Hidden ones count downwards. */
  public int nextNumber(Column<?> column) {
    IntStream numbers = slots.stream().mapToInt(Slot::number);
    return column.isHidden() ? numbers.reduce(0, Math::min) - 1 : numbers.reduce(0, Math::max) + 1;
  }

  /** With another column, whose constant default the older rows hold for good. */
  public RowSlots adding(Column<?> column) {
    if (slots.size() >= Table.MAX_COLUMNS) {
      throw new BelfryException(
          SqlState.LIMIT_EXCEEDED,
          "a table has at most %d columns, and those that were dropped count"
              .formatted(Table.MAX_COLUMNS));
    }
    return new RowSlots(
        generation,
        Stream.concat(slots.stream(), Stream.of(slotOf(nextNumber(column), column)))
            .toList());
  }

  /** With a column's place left empty. */
  public RowSlots dropping(int number, Column<?> column) {
    int width = Words.width(column.type());
    Slot empty = new Slot(number, width > 0 && column.isNullable() ? width + 1 : width, null);
    return new RowSlots(
        generation,
        slots.stream().map(slot -> slot.number == number ? empty : slot).toList());
  }

  /** Those of rows that have all been written anew. */
  public RowSlots rewritten() {
    return new RowSlots(
        generation + 1,
        slots.stream()
            .map(slot -> new Slot(slot.number, slot.isDropped() ? 0 : Slot.IN_USE, null))
            .toList());
  }

  private static Slot slotOf(int number, Column<?> column) {
    Slice backfill = new Slice();
    column.defaultValue().ifPresent(value -> backfill.encode(column.type(), value));
    return new Slot(
        number, Slot.IN_USE, column.defaultValue().isPresent() ? backfill.toArray() : null);
  }
}
