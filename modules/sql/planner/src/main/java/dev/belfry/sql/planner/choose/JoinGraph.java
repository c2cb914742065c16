package dev.belfry.sql.planner.choose;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Comparison;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Comparisons;
import dev.belfry.sql.planner.bound.Correlation;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Output;
import dev.belfry.sql.planner.bound.Subquery;
import dev.belfry.sql.planner.estimate.Estimator;
import dev.belfry.sql.planner.plan.Aggregation;
import dev.belfry.sql.planner.plan.Equalities;
import dev.belfry.sql.planner.plan.Filter;
import dev.belfry.sql.planner.plan.Join;
import dev.belfry.sql.planner.plan.Plan;
import dev.belfry.sql.planner.plan.Plans;
import dev.belfry.sql.planner.plan.SystemScan;
import dev.belfry.sql.planner.plan.TableScan;
import dev.belfry.sql.syntax.JoinKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The inputs of neighbouring joins, which can be joined in many orders, and the conditions between
 * them. A set of inputs is a bit mask.
 *
 * <p>The right side of a left, semi, anti or lateral join is an <em>attachment</em>. It can only be
 * joined as a right side, by its own condition, to a set that has all that it reads. Other
 * conditions that read it are tested after that.
 */
final class JoinGraph {
  /** A semi-join drives the other side's index if it has this many times fewer rows. */
  private static final double DRIVING_RATIO = 4;

  /** {@code needs} is 0 unless it is an attachment that reads other inputs. */
  record Input(Candidate rows, @Nullable Join attachment, long needs) {}

  record Condition(BoundExpression test, long reads) {}

  /** Columns of different inputs that are all equal, so that any two can be a join's key. */
  record EqualColumns(Comparison model, List<BoundExpression> columns) {}

  final List<Input> inputs = new ArrayList<>();
  final List<Condition> conditions = new ArrayList<>();
  final List<EqualColumns> classes = new ArrayList<>();

  /** Those that are volatile or costly, and so are tested last. */
  final List<BoundExpression> last = new ArrayList<>();

  private final Chooser chooser;
  private final Map<Variable, Integer> inputOfVariable = new HashMap<>();
  private final List<BoundExpression> conjuncts = new ArrayList<>();
  private final Map<Long, Plan> systemInputs = new HashMap<>(0);
  private int room = Long.SIZE - 1;

  JoinGraph(Chooser chooser, Plan top) {
    this.chooser = chooser;
    if (top instanceof Join join && join.kind() == JoinKind.FULL) {
      attach(join, join.left(), true);
    } else {
      add(top, true);
    }
    conjuncts.forEach(this::classify);
  }

  long all() {
    return -1L >>> (Long.SIZE - inputs.size());
  }

  long inputsOf(BoundExpression expression) {
    long mask = 0;
    for (Variable variable : Expressions.variablesOf(expression)) {
      mask |= 1L << requireNonNull(inputOfVariable.get(variable));
    }
    return mask;
  }

  boolean isWithin(BoundExpression expression, long members) {
    long reads = inputsOf(expression);
    return reads != 0 && (reads & ~members) == 0;
  }

  /** The input, if the set is nothing but one attachment. */
  @Nullable
  Input attachmentOf(long members) {
    Input input = inputs.get(Long.numberOfTrailingZeros(members));
    return Long.bitCount(members) == 1 && input.attachment != null ? input : null;
  }

  /** The plan, if the set is nothing but one system relation. */
  @Nullable
  Plan systemInput(long members) {
    return systemInputs.get(members);
  }

  /** The conditions that can first be tested when these two sets are joined. */
  List<BoundExpression> between(long left, long right) {
    List<BoundExpression> found = new ArrayList<>();
    for (EqualColumns equal : classes) {
      BoundExpression first = firstIn(equal, left);
      BoundExpression second = firstIn(equal, right);
      if (first != null && second != null) {
        found.add(equal.model.withOperands(List.of(first, second)));
      }
    }
    for (Condition condition : conditions) {
      if ((condition.reads & ~(left | right)) == 0
          && (condition.reads & right) != 0
          && ((condition.reads & left) != 0 || attachmentOf(right) != null)) {
        found.add(condition.test);
      }
    }
    return found;
  }

  private @Nullable BoundExpression firstIn(EqualColumns equal, long members) {
    for (BoundExpression column : equal.columns) {
      if ((members >>> inputOf(column) & 1) != 0) {
        return column;
      }
    }
    return null;
  }

  private int inputOf(BoundExpression column) {
    return requireNonNull(inputOfVariable.get(Expressions.asVariable(column).orElseThrow()));
  }

  private void add(Plan step, boolean isTop) {
    if (step instanceof Filter filter
        && filter.input() instanceof Join
        && (isTop || !Expressions.isVolatile(filter.condition()))) {
      add(filter.input(), false);
      conjuncts.addAll(Expressions.conjunctsOf(filter.condition()));
    } else if (!(step instanceof Join join) || join.kind() == JoinKind.FULL || room == 0) {
      addInput(step, null, 0);
    } else if (join.kind() == JoinKind.INNER && join.lateral().isEmpty()) {
      room--;
      add(join.left(), false);
      add(join.right(), false);
      conjuncts.addAll(Expressions.conjunctsOf(join.condition()));
    } else {
      room--;
      attach(join, join.left(), false);
    }
  }

  private void attach(Join join, Plan left, boolean isWhole) {
    if (isWhole) {
      addInput(left, null, 0);
    } else {
      add(left, false);
    }
    List<BoundExpression> read = Expressions.concat(
        Expressions.conjunctsOf(join.condition()),
        Lists.transform(join.lateral(), Correlation::argument));
    long needs = 0;
    for (Variable variable : Expressions.variablesOf(read)) {
      Integer input = inputOfVariable.get(variable);
      needs |= input == null ? 0 : 1L << input;
    }
    // Whether a volatile side or condition is run for a row must not depend on the order.
    boolean isVolatile =
        Plans.isVolatile(join.right()) || read.stream().anyMatch(Expressions::isVolatile);
    addInput(join.right(), join, isVolatile && join.kind() != JoinKind.SEMI ? all() : needs);
    if (join.kind() == JoinKind.SEMI) {
      makeInnerIfSmall(join, needs);
    }
  }

  /**
   * A semi-join on equalities is an inner join with the distinct keys, which may then come first.
   */
  private void makeInnerIfSmall(Join semi, long needs) {
    Candidate right = Expressions.last(inputs).rows;
    List<Equalities.Sides> keys = new ArrayList<>();
    for (BoundExpression conjunct : Expressions.conjunctsOf(semi.condition())) {
      Optional<Equalities.Sides> sides = Equalities.between(
          conjunct, one -> isWithin(one, needs), one -> isWithin(one, right.members()));
      if (sides.isEmpty()) {
        return;
      }
      keys.add(sides.get());
    }
    boolean drives = keys.stream()
        .flatMap(key -> chooser.estimator.tableOf(key.left()).stream())
        .anyMatch(table -> chooser.estimator.rows(table) > DRIVING_RATIO * right.rows());
    if (!drives) {
      return;
    }
    List<Output> distinct =
        Expressions.map(keys, key -> chooser.variables.output("key", key.right()));
    int position = inputs.size() - 1;
    for (int i = 0; i < keys.size(); i++) {
      inputOfVariable.put(distinct.get(i).variable(), position);
      conjuncts.add(keys.get(i).with(keys.get(i).left(), distinct.get(i).variable()));
    }
    double rows = 1;
    for (Equalities.Sides key : keys) {
      rows = Math.min(right.rows(), rows * chooser.estimator.distinct(key.right(), right.rows()));
    }
    systemInputs.remove(right.members());
    inputs.set(
        position,
        new Input(
            new Candidate(
                right.members(),
                rows,
                right.cost() + Costs.HASH_INSERT * right.rows(),
                null,
                () -> new Aggregation(right.plan().get(), distinct, List.of(), List.of())),
            null,
            0));
  }

  private void addInput(Plan logical, @Nullable Join attachment, long needs) {
    long bit = 1L << inputs.size();
    logical.outputs().forEach(variable -> inputOfVariable.put(variable, inputs.size()));
    Estimator estimator = chooser.estimator;
    Candidate rows;
    if (logical instanceof TableScan scan) {
      rows = new Candidate(
          bit,
          estimator.rows(scan),
          Costs.scan(scan, estimator),
          scan,
          () -> chooser.chooseAll(scan));
    } else {
      Plan plan = chooser.chooseAll(logical);
      Optional<SystemScan> system = SystemJoins.scanOf(plan);
      system.ifPresent(scan -> systemInputs.put(bit, plan));
      double cost = system
          .map(scan -> Costs.SYSTEM_ROW * scan.likelyRows())
          .orElse(Costs.ROW * estimator.rows(plan));
      rows = new Candidate(bit, estimator.rows(plan), cost, null, () -> plan);
    }
    inputs.add(new Input(rows, attachment, needs));
  }

  private void classify(BoundExpression conjunct) {
    long reads = inputsOf(conjunct);
    if (Expressions.isVolatile(conjunct)
        || Expressions.contains(
            conjunct, part -> part instanceof Subquery one && one.isCorrelated())
        || reads == 0
        || (Long.bitCount(reads) == 1 && attachmentOf(reads) == null)) {
      last.add(conjunct);
    } else if (!joinsClasses(conjunct)) {
      conditions.add(new Condition(conjunct, reads));
    }
  }

  /** False, having done nothing, unless it is an equality that a class can stand for. */
  private boolean joinsClasses(BoundExpression conjunct) {
    Comparison test = Comparisons.asEquality(conjunct).orElse(null);
    if (test == null
        || test.left().type() != test.right().type()
        || !test.operands().stream()
            .allMatch(one ->
                Expressions.asVariable(one).isPresent() && attachmentOf(inputsOf(one)) == null)) {
      return false;
    }
    List<EqualColumns> joined = classes.stream()
        .filter(one -> !Collections.disjoint(one.columns, test.operands()))
        .toList();
    List<BoundExpression> columns = Stream.concat(
            joined.stream().flatMap(one -> one.columns.stream()), test.operands().stream())
        .distinct()
        .toList();
    if (columns.stream().map(this::inputOf).distinct().count() < columns.size()) {
      return false;
    }
    classes.removeAll(joined);
    classes.add(new EqualColumns(test, columns));
    return true;
  }
}
