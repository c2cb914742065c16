package dev.belfry.sql.json;

import static dev.belfry.sql.json.Jsonb.Literal.FALSE;
import static dev.belfry.sql.json.Jsonb.Literal.NULL;
import static dev.belfry.sql.json.Jsonb.Literal.TRUE;

import dev.belfry.api.BelfryException;
import dev.belfry.sql.json.Jsonb.Literal;
import dev.belfry.sql.json.PathNode.Operator;
import dev.belfry.sql.spi.type.Types;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Tests the conditions of a JSON path. Null stands for unknown, which is also what an error makes
 * one.
 */
record PathConditions(PathEvaluator evaluator) {
  Literal test(PathNode condition) {
    try {
      if (condition instanceof PathNode.Binary binary) {
        return binary.precedence() < Operator.COMPARISON ? logical(binary) : comparison(binary);
      }
      if (condition instanceof PathNode.LikeRegex like) {
        return any(evaluator.items(like.operand()), item -> matches(item, like));
      }
      PathNode.Test test = (PathNode.Test) condition;
      return switch (test.form()) {
        case EXISTS -> Literal.of(evaluator.exists(test.operand()));
        case IS_UNKNOWN -> Literal.of(test(test.operand()) == NULL);
        case NOT -> not(test(test.operand()));
      };
    } catch (BelfryException e) {
      if (!PathError.isSuppressible(e)) {
        throw e;
      }
      return NULL;
    }
  }

  private Literal logical(PathNode.Binary binary) {
    Literal decisive = Literal.of(binary.operator() == Operator.OR);
    Literal left = test(binary.left());
    Literal right = left == decisive ? left : test(binary.right());
    return right == not(decisive) ? left : right;
  }

  private Literal comparison(PathNode.Binary binary) {
    List<Jsonb> lefts = evaluator.items(binary.left());
    List<Jsonb> rights = evaluator.items(binary.right());
    return any(lefts, left -> any(rights, right -> compare(binary.operator(), left, right)));
  }
  /** An unknown wins over a true in strict mode, and loses in lax mode. */
  private Literal any(List<Jsonb> items, Function<Jsonb, Literal> test) {
    evaluator.context().checkStatement();
    Literal outcome = FALSE;
    for (Jsonb item : items) {
      Literal one = test.apply(item);
      if (one == (evaluator.strict() ? NULL : TRUE)) {
        return one;
      }
      outcome = one == FALSE ? outcome : one;
    }
    return outcome;
  }

  private Literal compare(Operator operator, Jsonb left, Jsonb right) {
    if (operator == Operator.STARTS_WITH) {
      return left instanceof Jsonb.Text text && right instanceof Jsonb.Text prefix
          ? Literal.of(text.value().startsWith(prefix.value()))
          : NULL;
    }
    Integer order = order(left, right);
    if (order == null) {
      return left == NULL || right == NULL ? Literal.of(operator == Operator.NOT_EQUAL) : NULL;
    }
    return Literal.of(
        switch (operator) {
          case EQUAL -> order == 0;
          case NOT_EQUAL -> order != 0;
          case LESS -> order < 0;
          case AT_MOST -> order <= 0;
          case GREATER -> order > 0;
          default -> order >= 0;
        });
  }
  /**
   * XQuery's flags are spelled anew: without s a dot stops at a newline, and only with m do anchors
   * see one.
   */
  private Literal matches(Jsonb item, PathNode.LikeRegex like) {
    String given = like.flags();
    String lines =
        given.contains("s") ? (given.contains("m") ? "w" : "s") : given.contains("m") ? "n" : "p";
    String flags = (given.contains("i") ? "i" : "") + (given.contains("q") ? "q" : lines);
    return item instanceof Jsonb.Text text
        ? Literal.of(Boolean.TRUE.equals(evaluator
            .context()
            .call(
                "regexp_like",
                Collections.nCopies(3, Types.TEXT),
                List.of(text.value(), like.pattern(), flags))))
        : NULL;
  }

  /** Null if they cannot be compared. */
  private @Nullable Integer order(Jsonb left, Jsonb right) {
    if (left instanceof Moment || right instanceof Moment) {
      return left instanceof Moment first && right instanceof Moment second
          ? first.compareTo(second, evaluator.mayUseZone(), evaluator.context())
          : null;
    }
    return left.kind() == right.kind() && left.kind().isScalar()
        ? JsonbType.compare(left, right)
        : null;
  }

  private static Literal not(Literal value) {
    return value == NULL ? NULL : Literal.of(value == FALSE);
  }
}
