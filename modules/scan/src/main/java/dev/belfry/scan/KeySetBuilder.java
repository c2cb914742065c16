package dev.belfry.scan;

import dev.belfry.api.Column;
import dev.belfry.api.Condition.Operator;
import dev.belfry.spi.codec.EntryBuffer;
import dev.belfry.spi.codec.KeyPart;
import dev.belfry.spi.codec.Words;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reduces all the conditions on one column to one {@link KeySet} (K1 to K4). */
final class KeySetBuilder {
  private final Column<?> column;
  private final KeyPart part;
  private final EntryBuffer scratch;
  private byte @Nullable [][] points;
  private byte[] low = KeyBound.BOTTOM;
  private byte[] high = KeyBound.TOP;

  KeySetBuilder(Column<?> column, KeyPart part, EntryBuffer scratch) {
    this.column = column;
    this.part = part;
    this.scratch = scratch;
  }

  /** Requires {@code column operator ANY (operands)}. */
  void add(Operator operator, List<@Nullable Object> operands) {
    switch (operator) {
      case EQUAL -> intersect(sortedForms(operands));
      case IS_NULL -> intersect(part.isNullable() ? new byte[][] {nullForm()} : new byte[0][]);
      case IS_NOT_NULL -> excludeNull();
      case STARTS_WITH -> requirePrefix(operands.isEmpty() ? null : operands.get(0));
      default -> compare(operator, operands);
    }
  }

  KeySet build() {
    if (Arrays.compareUnsigned(low, high) >= 0) {
      return KeySet.none(part);
    }
    KeySet range = KeySet.range(part, low, high);
    if (points == null) {
      boolean single = range.lowIsWhole && Arrays.compareUnsigned(next(low), high) >= 0;
      return single ? KeySet.list(part, new byte[][] {low}) : range;
    }
    if (low == KeyBound.BOTTOM && high == KeyBound.TOP) {
      return KeySet.list(part, points);
    }
    return KeySet.list(
        part,
        Arrays.stream(points)
            .filter(point -> range.contains(point, point.length))
            .toArray(byte[][]::new));
  }

  static boolean wantsGreater(Operator operator) {
    return operator == Operator.ABOVE || operator == Operator.AT_LEAST;
  }

  static boolean allowsEqual(Operator operator) {
    return operator == Operator.AT_LEAST || operator == Operator.AT_MOST;
  }

  private byte[][] sortedForms(List<@Nullable Object> operands) {
    boolean words = operands.size() > 1 && Words.holds(part.type());
    byte[][] forms = new byte[operands.size()][];
    long[] unsorted = new long[words ? forms.length : 0];
    int count = 0;
    for (Object operand : operands) {
      Constant constant = operand == null ? null : Constant.of(column, operand);
      if (constant != null && constant.side() == 0) {
        if (words) {
          unsorted[count++] = constant.word();
        } else {
          forms[count++] = constant.form(part, scratch);
        }
      }
    }
    if (words) { // sorting them first leaves the slower sort of forms a run or two to merge
      Arrays.sort(unsorted, 0, count);
      for (int i = 0; i < count; i++) {
        forms[i] = new Constant(null, unsorted[i], 0).form(part, scratch);
      }
    }
    Arrays.sort(forms, 0, count, Arrays::compareUnsigned);
    int distinct = 0;
    for (int i = 0; i < count; i++) {
      if (distinct == 0 || !Arrays.equals(forms[i], forms[distinct - 1])) {
        forms[distinct++] = forms[i];
      }
    }
    return distinct == forms.length ? forms : Arrays.copyOf(forms, distinct);
  }

  private void intersect(byte[][] forms) {
    if (points == null) {
      points = forms;
      return;
    }
    KeySet other = KeySet.list(part, forms);
    points = Arrays.stream(points)
        .filter(point -> other.contains(point, point.length))
        .toArray(byte[][]::new);
  }

  /** Any operand may be met, so the loosest of their bounds holds. */
  private void compare(Operator operator, List<@Nullable Object> operands) {
    boolean greater = wantsGreater(operator);
    boolean raisesLow = greater != part.isDescending();
    byte[] loosest = raisesLow ? KeyBound.TOP : KeyBound.BOTTOM;
    for (Object operand : operands) {
      if (operand != null) {
        Constant constant = Constant.of(column, operand);
        int side = constant.side();
        boolean valuePasses = side == 0 ? allowsEqual(operator) : (side < 0) == greater;
        byte[] form = constant.form(part, scratch);
        byte[] cut = valuePasses == raisesLow ? form : next(form);
        loosest = raisesLow ? KeyBound.min(loosest, cut) : KeyBound.max(loosest, cut);
      }
    }
    excludeNull();
    narrow(raisesLow ? loosest : KeyBound.BOTTOM, raisesLow ? KeyBound.TOP : loosest);
  }

  private void requirePrefix(@Nullable Object operand) {
    Object prefix = operand == null ? null : Constant.of(column, operand).object();
    if (prefix == null) {
      intersect(new byte[0][]);
      return;
    }
    scratch.clear();
    part.writePrefix(prefix, scratch);
    byte[] start = scratch.toArray();
    narrow(start, KeyBound.after(start));
  }

  private void excludeNull() {
    byte[] prefix = part.valuePrefix();
    narrow(Arrays.copyOf(prefix, prefix.length + part.width()), KeyBound.after(prefix));
  }

  private void narrow(byte[] from, byte[] to) {
    low = KeyBound.max(low, from);
    high = KeyBound.min(high, to);
  }

  /** The cut just above a form, which is the next whole form if they all have one width. */
  private byte[] next(byte[] form) {
    KeyBound cut = new KeyBound();
    cut.append(form);
    if (part.isNull(form, 0) || !cut.add(part.width(), 1)) {
      cut.passPrefix();
    }
    return cut.toArray();
  }

  private byte[] nullForm() {
    scratch.clear();
    part.write(null, scratch);
    return scratch.toArray();
  }
}
