package dev.belfry.scan;

import dev.belfry.api.Column;
import dev.belfry.api.Condition;
import dev.belfry.api.Condition.Operator;
import dev.belfry.api.Table;
import dev.belfry.spi.codec.EntryBuffer;
import dev.belfry.spi.codec.KeyPart;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A scan's conditions, checked against a table and reduced to one set of values per column. */
final class Restrictions {
  private final @Nullable KeySet[] sets;
  private final List<RowComparison> comparisons = new ArrayList<>();
  private boolean contradictory;

  /** {@code forms} gives, by position, the form in which to hold a column's values. */
  Restrictions(List<Condition> conditions, Table table, IntFunction<KeyPart> forms) {
    sets = new KeySet[table.allColumns().size()];
    @Nullable KeySetBuilder[] builders = new KeySetBuilder[sets.length];
    EntryBuffer scratch = new EntryBuffer();
    for (Condition condition : conditions) {
      Operator operator = condition.operator();
      int width = condition.columns().size();
      int restricted = width;
      if (width > 1 && operator != Operator.EQUAL) {
        comparisons.add(new RowComparison(condition, table, scratch));
        operator = KeySetBuilder.wantsGreater(operator) ? Operator.AT_LEAST : Operator.AT_MOST;
        restricted = 1; // (a, b) > (x, y) implies a >= x
      }
      for (int i = 0; i < restricted; i++) {
        Column<?> column = condition.columns().get(i);
        int position = table.position(column);
        KeySetBuilder builder = builders[position];
        if (builder == null) {
          builder = new KeySetBuilder(column, forms.apply(position), scratch);
          builders[position] = builder;
        }
        builder.add(
            operator, width == 1 ? condition.operands() : condition.operands().subList(i, i + 1));
      }
    }
    for (int position = 0; position < sets.length; position++) {
      KeySetBuilder builder = builders[position];
      if (builder != null) {
        KeySet set = builder.build();
        sets[position] = set;
        contradictory |= set.isEmpty();
      }
    }
  }

  /** The form for a column that is in no key. */
  static KeyPart plainOrder(Table table, int position) {
    return KeyPart.ascending(table.allColumns().get(position).type(), true);
  }

  /** Whether no row can pass (K4). */
  boolean isContradictory() {
    return contradictory;
  }

  /** Removes a column's set, if it has one, for the odometer to ensure. */
  @Nullable
  KeySet take(int position) {
    KeySet set = sets[position];
    sets[position] = null;
    return set;
  }

  List<RowComparison> comparisons() {
    return comparisons;
  }

  /** Tests for whatever has not been taken. Not for contradictory conditions. */
  List<RowTest> remainingTests() {
    List<RowTest> tests = new ArrayList<>();
    for (int position = 0; position < sets.length; position++) {
      KeySet set = sets[position];
      if (set != null) {
        ColumnTest test = new ColumnTest(position, set);
        tests.add(test.isByWord() ? 0 : tests.size(), test);
      }
    }
    tests.addAll(comparisons);
    return tests;
  }
}
