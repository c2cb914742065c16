package dev.belfry.sql.planner.plan;

import static dev.belfry.sql.spi.type.Types.TEXT;

import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Call;
import dev.belfry.sql.planner.bound.BoundExpression.Cast;
import dev.belfry.sql.planner.bound.BoundExpression.Comparing;
import dev.belfry.sql.planner.bound.BoundExpression.Comparison;
import dev.belfry.sql.planner.bound.BoundExpression.Constant;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Relation;
import dev.belfry.sql.planner.bound.Source.SystemSource;
import dev.belfry.sql.spi.type.Types;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a system relation.
 *
 * @param lookup spares it rows that the conditions above it would drop
 */
public record SystemScan(SystemSource source, @Nullable Lookup lookup, List<Variable> outputs)
    implements Plan.Leaf {
  /** The regular expression that psql makes of a name without wildcards. */
  private static final Pattern ONE_NAME = Pattern.compile("\\^\\(([\\w\\p{L} -]+)\\)\\$");

  /** {@code value} is an array of values if {@code isList}. */
  public record Lookup(String key, BoundExpression value, boolean isList) {}

  public static SystemScan of(SystemSource source) {
    return new SystemScan(source, null, source.columns());
  }

  public double likelyRows() {
    return source.relation().likelyRows(lookup == null ? null : lookup.key);
  }

  /** The same through the best key that some conditions compare with a value that passes a test. */
  public Optional<SystemScan> byKeyIn(
      List<BoundExpression> conjuncts, Predicate<BoundExpression> isKnown) {
    for (String key : source.relation().keys()) {
      for (BoundExpression conjunct : conjuncts) {
        if (conjunct instanceof Comparison test
            && test.relation() == Relation.EQUAL
            && test.comparer().routine().isEmpty()) {
          boolean isList = test.form() == Comparing.ANY;
          boolean isPlain = test.form() == Comparing.PLAIN;
          if ((isList || isPlain) && isColumn(test.left(), key) && isKnown.test(test.right())) {
            return Optional.of(with(new Lookup(key, test.right(), isList)));
          } else if (isPlain && isColumn(test.right(), key) && isKnown.test(test.left())) {
            return Optional.of(with(new Lookup(key, test.left(), false)));
          }
        } else if (conjunct instanceof Call call
            && call.routine().name().equals("~")
            && call.operands().size() == 2
            && isColumn(call.operands().get(0), key)
            && call.operands().get(1) instanceof Constant pattern
            && pattern.value() instanceof String text) {
          Matcher name = ONE_NAME.matcher(text);
          if (name.matches()) {
            return Optional.of(with(new Lookup(key, Constant.of(TEXT, name.group(1)), false)));
          }
        }
      }
    }
    return Optional.empty();
  }

  public SystemScan with(Lookup other) {
    return new SystemScan(source, other, outputs);
  }

  @Override
  public Plan map(UnaryOperator<Plan> inputs, UnaryOperator<BoundExpression> expressions) {
    return lookup == null
        ? this
        : with(new Lookup(lookup.key, expressions.apply(lookup.value), lookup.isList));
  }

  /** A name is the same string as a text. */
  private boolean isColumn(BoundExpression operand, String key) {
    BoundExpression bare =
        operand instanceof Cast cast && cast.type() == TEXT && cast.operand().type() == Types.NAME
            ? cast.operand()
            : operand;
    int position = Expressions.asVariable(bare).map(source.columns()::indexOf).orElse(-1);
    return position >= 0 && source.relation().columns().get(position).name().equals(key);
  }
}
