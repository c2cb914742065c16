package dev.belfry.spi.codec;

import dev.belfry.api.Column;
import dev.belfry.api.Table;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The format of an entry's value: the plain forms of some of a table's columns.
 *
 * <pre>
 * a table's rows only: | commit number 8 | table's slots 2 | start of the varying ones 2 |
 * each of fixed width: | 0 for NULL or 1, if nullable | plain form, or zeros |
 * each other one:      | 0 for NULL or length + 1, as a varint | plain form |
 * </pre>
 *
 * <p>Adding a column moves no other within its group, so a column of fixed width has one offset in
 * rows of every age. The header tells which columns a row is too old for. A dropped column is
 * written as NULL, unless no later one of its group follows.
 */
final class ValueFormat {
  static final int COMMIT_NUMBER = 0;
  static final int COLUMN_COUNT = 8;

  private static final int VARYING_START = 10;
  private static final int HEADER_BYTES = 12;
  private static final int VARINT_BITS = 7;
  private static final int VARINT_MORE = 0x80;

  final boolean hasHeader;

  /** The positions of the stored columns, in the order in which to {@link #write} them. */
  final int[] positions;

  /** Those of them that do not hold {@linkplain Words words}. */
  final int[] slicePositions;

  private final WordColumn[] wordColumns;

  private record WordColumn(int position, int place, int width, boolean nullable) {}

  /** By position: a fixed-width column's offset, or another's ordinal; -1 if it is not stored. */
  private final int[] places;

  private final int[] widths;
  private final boolean[] nullable;
  private final int varyingStart;

  /** How every value starts out. */
  private final byte[] blank;

  /** By position, the index of a column's {@linkplain RowSlots slot}, and what older rows hold. */
  final int[] slots;

  final byte[] @Nullable [] backfills;

  /** By position, how many dropped columns of varying width directly precede one. */
  private final int[] gaps;

  /** An index's values have neither {@code rowSlots} nor a header. */
  ValueFormat(Table table, int[] stored, @Nullable RowSlots rowSlots) {
    List<Column<?>> columns = table.allColumns();
    List<RowSlots.Slot> all = (rowSlots == null ? RowSlots.of(table) : rowSlots).slots();
    Map<Integer, Integer> byNumber = new HashMap<>();
    IntStream.of(stored).forEach(position -> byNumber.put(table.number(position), position));
    hasHeader = rowSlots != null;
    places = new int[columns.size()];
    widths = new int[columns.size()];
    nullable = new boolean[columns.size()];
    slots = new int[columns.size()];
    gaps = new int[columns.size()];
    backfills = new byte[columns.size()][];
    Arrays.fill(places, -1);
    IntStream.Builder inOrder = IntStream.builder();
    int offset = hasHeader ? HEADER_BYTES : 0;
    int ordinal = 0;
    int gap = 0;
    for (int index = 0; index < all.size(); index++) {
      RowSlots.Slot slot = all.get(index);
      Integer position = byNumber.get(slot.number());
      if (position == null) {
        offset += Math.max(0, slot.droppedBytes());
        gap += slot.droppedBytes() == 0 ? 1 : 0;
        continue;
      }
      inOrder.add(position);
      slots[position] = index;
      backfills[position] = slot.backfill();
      widths[position] = Words.width(columns.get(position).type());
      nullable[position] = columns.get(position).isNullable();
      if (widths[position] == 0) {
        gaps[position] = gap;
        places[position] = ordinal + gap;
        ordinal += gap + 1;
        gap = 0;
      } else {
        offset += nullable[position] ? 1 : 0;
        places[position] = offset;
        offset += widths[position];
      }
    }
    positions = inOrder.build().toArray();
    varyingStart = offset;
    IntPredicate holdsWords = position -> Words.holds(columns.get(position).type());
    slicePositions = IntStream.of(positions).filter(holdsWords.negate()).toArray();
    wordColumns = IntStream.of(positions)
        .filter(holdsWords)
        .mapToObj(at -> new WordColumn(at, places[at], widths[at], nullable[at]))
        .toArray(WordColumn[]::new);
    blank = new byte[varyingStart];
    if (hasHeader) {
      Words.SHORT.set(blank, COLUMN_COUNT, (short) all.size());
      Words.SHORT.set(blank, VARYING_START, (short) varyingStart);
    }
  }

  /** A fixed-width column's offset, or another's ordinal; -1 if it is not stored. */
  int place(int position) {
    return places[position];
  }

  /** Starts a value in which all columns of fixed width are NULL. */
  void start(EntryBuffer out) {
    out.append(blank, 0, blank.length);
  }

  void write(int position, Slice plain, EntryBuffer out) {
    if (widths[position] > 0) {
      int at = out.keyLength() + places[position];
      plain.copyTo(out.bytes, at);
      if (nullable[position]) {
        out.bytes[at - 1] = 1;
      }
      return;
    }
    writeGap(position, out);
    int rest = plain.length + 1;
    for (; rest >= VARINT_MORE; rest >>>= VARINT_BITS) {
      out.append(rest | VARINT_MORE);
    }
    out.append(rest);
    out.append(plain);
  }

  /** Writes all the columns that hold words, into a value that has been started. */
  void writeWords(PlainRow row, EntryBuffer out) {
    byte[] bytes = out.bytes;
    int start = out.keyLength();
    for (WordColumn column : wordColumns) {
      if (row.hasValue(column.position)) {
        Words.write(bytes, start + column.place, column.width, row.words[column.position]);
        if (column.nullable) {
          bytes[start + column.place - 1] = 1;
        }
      } else {
        writeNull(column.position, out);
      }
    }
  }

  void writeNull(int position, EntryBuffer out) {
    if (!nullable[position]) {
      throw new IllegalArgumentException("NULL in column " + position + ", which refuses it");
    }
    if (widths[position] == 0) {
      writeGap(position, out);
      out.append(0);
    }
  }

  private void writeGap(int position, EntryBuffer out) {
    for (int left = gaps[position]; left > 0; left--) {
      out.append(0);
    }
  }

  /** Whether the value was written before a column was added. */
  boolean predates(int position, byte[] value, int offset) {
    return hasHeader && slots[position] >= (short) Words.SHORT.get(value, offset + COLUMN_COUNT);
  }

  /** Finds a column that the value does not predate; false for NULL. */
  boolean read(int position, byte[] value, int offset, Slice out) {
    int place = places[position];
    if (widths[position] > 0) {
      out.wrap(value, offset + place, widths[position]);
      return !nullable[position] || value[offset + place - 1] != 0;
    }
    int at = offset
        + (hasHeader ? (short) Words.SHORT.get(value, offset + VARYING_START) : varyingStart);
    for (int ordinal = 0; ; ordinal++) {
      int stored = value[at++];
      if (stored < 0) {
        stored &= VARINT_MORE - 1;
        for (int shift = VARINT_BITS; value[at - 1] < 0; shift += VARINT_BITS) {
          stored |= (value[at++] & (VARINT_MORE - 1)) << shift;
        }
      }
      int length = Math.max(0, stored - 1);
      if (ordinal == place) {
        out.wrap(value, at, length);
        return stored != 0;
      }
      at += length;
    }
  }
}
