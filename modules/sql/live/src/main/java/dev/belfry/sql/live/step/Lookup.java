package dev.belfry.sql.live.step;

import dev.belfry.sql.executor.Executable;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Comparing;
import dev.belfry.sql.planner.bound.BoundExpression.Comparison;
import dev.belfry.sql.planner.bound.BoundExpression.Construct;
import dev.belfry.sql.planner.bound.BoundExpression.Form;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Comparisons;
import dev.belfry.sql.planner.bound.Relation;
import dev.belfry.sql.planner.plan.IndexScan;
import dev.belfry.sql.planner.plan.KeyLookup;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Plans;
import dev.belfry.sql.planner.plan.TableScan;
import dev.belfry.sql.spi.type.SqlArray;
import dev.belfry.sql.spi.type.Types;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads those rows of a stored input that have some keys, through a plan of its own. Each part of
 * the key is tested against a list, so with several keys of several parts it may give more.
 */
final class Lookup {

  /** The parts that it tests, by position. One whose type has no arrays cannot be in a list. */
  private final int[] parts;

  private final Executable plan;
  private final String description;

  /** Serves keys that have a NULL, at the price of the indexes. Null if those match nothing. */
  private final @Nullable Executable planForNulls;

  /** {@code above} adds the steps that the rows then go through. */
  Lookup(
      SubPlans plans,
      Plan input,
      List<BoundExpression> keys,
      boolean nullsMatch,
      UnaryOperator<Plan> above,
      List<Variable> layout) {
    parts = IntStream.range(0, keys.size()).filter(i -> canTest(keys.get(i))).toArray();
    List<BoundExpression> listed = new ArrayList<>();
    List<BoundExpression> orNull = new ArrayList<>();
    for (int part : parts) {
      BoundExpression key = keys.get(part);
      BoundExpression inList = new Comparison(
          Comparing.ANY,
          Relation.EQUAL,
          Comparisons.of(plans.query.catalog(), Relation.EQUAL, key, key).comparer(),
          key,
          plans.parameter(2 * listed.size(), key.type().array().orElseThrow()));
      BoundExpression isWantedNull = test(
          Form.AND, plans.parameter(2 * listed.size() + 1, Types.BOOL), test(Form.IS_NULL, key));
      listed.add(inList);
      orNull.add(test(Form.OR, inList, isWantedNull));
    }
    Plan chosen = plans.choose(above.apply(Plans.filtered(input, listed)), layout);
    plan = plans.compile(chosen);
    description = describe(chosen);
    planForNulls = nullsMatch && parts.length > 0
        ? plans.compile(above.apply(Plans.filtered(input, orNull)), layout)
        : null;
  }

  /** Whether one key of these parts gives just its own rows. */
  static boolean isExactFor(List<BoundExpression> keys) {
    return keys.stream().allMatch(Lookup::canTest);
  }

  static BoundExpression test(Form form, BoundExpression... operands) {
    return new Construct(form, Types.BOOL, List.of(operands));
  }

  void run(Pass pass, Collection<Key> keys, Consumer<@Nullable Object[]> rows) {
    Object[] values = new Object[2 * parts.length];
    boolean anyNull = false;
    for (int i = 0; i < parts.length; i++) {
      List<Object> list = new ArrayList<>(keys.size());
      for (Key key : keys) {
        Optional.ofNullable(key.values[parts[i]]).ifPresent(list::add);
      }
      values[2 * i] = SqlArray.of(list);
      values[2 * i + 1] = list.size() < keys.size();
      anyNull |= list.size() < keys.size();
    }
    pass.run(anyNull && planForNulls != null ? planForNulls : plan, values, rows);
  }

  /** How it reads each table, for EXPLAIN. */
  @Override
  public String toString() {
    return description;
  }

  private static boolean canTest(BoundExpression key) {
    return key.type().array().isPresent();
  }

  private static String describe(Plan physical) {
    Set<String> reads = new LinkedHashSet<>();
    Plans.forEachStep(physical, step -> {
      if (step instanceof KeyLookup lookup) {
        reads.add(lookup.table().table().name() + " by its key");
      } else if (step instanceof IndexScan scan) {
        reads.add(describe(scan));
      }
    });
    return reads.isEmpty() ? "no table" : String.join(", ", reads);
  }

  private static String describe(IndexScan step) {
    TableScan scan = step.scan();
    List<String> indexes = step.candidates().stream()
        .filter(candidate -> !candidate.index().keys().isEmpty())
        .filter(candidate -> (candidate.isOrdered() && !step.order().isEmpty())
            || scan.conditions().stream()
                .anyMatch(condition -> condition
                    .columns()
                    .get(0)
                    .equals(
                        scan.table().variableOf(candidate.index().keys().get(0).column()))))
        .map(candidate -> candidate.index().name())
        .toList();
    return scan.table().table().name()
        + (indexes.isEmpty() ? " without an index" : " using " + String.join(" or ", indexes));
  }
}
