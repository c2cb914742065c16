package dev.belfry.scan;

import dev.belfry.api.Column;
import dev.belfry.api.Condition;
import dev.belfry.api.Table;
import dev.belfry.spi.codec.EntryBuffer;
import dev.belfry.spi.codec.EntryLayout;
import dev.belfry.spi.codec.KeyPart;
import java.util.ArrayList;
import java.util.List;

/**
 * {@code (a, b) > (x, y)} and the like: the first pair that differs decides, and a NULL before that
 * fails the row.
 */
final class RowComparison implements RowTest {
  @SuppressWarnings("ArrayRecordComponent") // pairs are never compared
  private record Pair(int position, Constant constant, KeyPart part, byte[] form) {}

  /** Those before the first NULL operand. */
  private final List<Pair> pairs = new ArrayList<>();

  private final boolean greater;

  /** The result for a row that equals all the pairs. */
  private final boolean passesTie;

  RowComparison(Condition condition, Table table, EntryBuffer scratch) {
    boolean sawNull = false;
    for (int i = 0; i < condition.columns().size(); i++) {
      Column<?> column = condition.columns().get(i);
      int position = table.position(column);
      Object operand = condition.operands().get(i);
      Constant constant = operand == null ? null : Constant.of(column, operand);
      sawNull |= constant == null;
      if (constant != null && !sawNull) {
        KeyPart part = KeyPart.ascending(column.type(), true);
        pairs.add(new Pair(position, constant, part, constant.form(part, scratch)));
      }
    }
    greater = KeySetBuilder.wantsGreater(condition.operator());
    passesTie = !sawNull && KeySetBuilder.allowsEqual(condition.operator());
  }

  @Override
  public boolean isCoveredBy(EntryLayout layout) {
    return pairs.stream().allMatch(pair -> layout.covers(pair.position));
  }

  @Override
  public boolean passes(Values row, EntryBuffer scratch) {
    for (int i = 0; i < pairs.size(); i++) {
      Pair pair = pairs.get(i);
      if (!row.load(pair.position, pair.part, scratch)) {
        return false;
      }
      int order = KeyBound.compare(scratch.bytes(), 0, scratch.length(), pair.form);
      if (order == 0) {
        order = -pair.constant.side();
      }
      if (order != 0) {
        return (order > 0) == greater;
      }
    }
    return passesTie;
  }

  /**
   * Narrows a range of keys that all start with {@code prefix}, which ends before
   * {@code firstPart}, as far as the key goes on with this comparison's columns in one direction.
   */
  KeyRange narrow(KeyRange range, EntryLayout layout, int firstPart, byte[] prefix) {
    EntryBuffer scratch = new EntryBuffer();
    KeyBound cut = new KeyBound();
    cut.append(prefix);
    int used = 0;
    boolean exact = true;
    while (exact && used < pairs.size() && firstPart + used < layout.keyPartCount()) {
      Pair pair = pairs.get(used);
      KeyPart part = layout.keyPart(firstPart + used);
      if (layout.keyPosition(firstPart + used) != pair.position
          || part.isDescending() != layout.keyPart(firstPart).isDescending()) {
        break;
      }
      cut.append(pair.constant.form(part, scratch));
      exact = pair.constant.side() == 0;
      used++;
    }
    if (used == 0) {
      return range;
    }
    boolean keepsTies = passesTie || !exact || used < pairs.size();
    boolean raisesLow = greater != layout.keyPart(firstPart).isDescending();
    if (keepsTies != raisesLow) {
      cut.passPrefix();
    }
    return range.intersect(
        raisesLow ? cut.toArray() : KeyBound.BOTTOM, raisesLow ? KeyBound.TOP : cut.toArray());
  }
}
