package dev.belfry.sql.expression;

import static dev.belfry.sql.type.SqlType.BOOL;

import dev.belfry.sql.error.Failure;
import dev.belfry.sql.type.SqlType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The comparisons, in three-valued logic. */
public final class Comparisons {
  static final Set<String> OPERATORS = Set.of("=", "<>", "<", "<=", ">", ">=");

  /** An array's elements in order, without its NULLs. */
  private record Sorted(List<Object> values, boolean hasNull) {}

  private Comparisons() {}

  static Expr compare(String operator, Expr first, Expr second) {
    Expr left = first.orTyped(comparedAs(second.type()));
    Expr right = second.orTyped(comparedAs(left.type()));
    Comparer comparer = new Comparer(operator, left.type(), right.type());
    IntPredicate outcome = Comparer.outcome(operator);
    return Expr.combining(
        BOOL, left, right, (a, b, frame) -> outcome.test(comparer.compare(a, b, frame)));
  }

  /** The type that a literal or parameter takes beside a value of this type. */
  public static SqlType comparedAs(SqlType type) {
    return type == SqlType.VARCHAR ? SqlType.TEXT : type;
  }

  /** The first unequal pair decides; a NULL before it leaves an ordering unknown. */
  static Expr compareRows(String operator, List<Expr> left, List<Expr> right) {
    if (left.size() != right.size()) {
      throw Failure.SYNTAX.because("the rows that are compared have different lengths");
    }
    List<Expr> signs = new ArrayList<>();
    for (int i = 0; i < left.size(); i++) {
      Expr a = left.get(i).orTyped(comparedAs(right.get(i).type()));
      Expr b = right.get(i).orTyped(comparedAs(a.type()));
      signs.add(
          Expr.combining(SqlType.INT4, a, b, new Comparer(operator, a.type(), b.type())::compare));
    }
    boolean ordering = !operator.equals("=") && !operator.equals("<>");
    IntPredicate outcome = Comparer.outcome(operator);
    return Expr.of(BOOL, signs, frame -> {
      boolean unknown = false;
      for (Expr pair : signs) {
        Integer sign = (Integer) pair.evaluate(frame);
        unknown |= sign == null;
        if (sign == null ? ordering : sign != 0) {
          return sign == null ? null : outcome.test(sign);
        }
      }
      return unknown ? null : outcome.test(0);
    });
  }

  /** An array of the items of an IN list, in the type that they share with the value tested. */
  public static Expr listFor(Expr tested, List<Expr> items) {
    SqlType common = comparedAs(tested.type());
    for (Expr item : items) {
      SqlType wider = Casts.common(common, item.type());
      if (wider == null) {
        throw Operators.missing(common + " = " + item.type());
      }
      common = wider;
    }
    SqlType element = common == SqlType.UNKNOWN ? SqlType.TEXT : common;
    return array(
        element, items.stream().map(item -> Casts.implicit(item, element)).toList());
  }

  /** The array of {@code ANY} or {@code ALL}, with a type. */
  public static Expr arrayFor(Expr tested, Expr array) {
    Expr typed = array.orTyped(comparedAs(tested.type()).array().orElse(SqlType.TEXT_ARRAY));
    if (typed.type().element().isEmpty()) {
      throw Failure.WRONG_OBJECT_TYPE.because("ANY and ALL need an array, not a " + typed.type());
    }
    return typed;
  }

  static Expr array(SqlType element, List<Expr> items) {
    SqlType type = element
        .array()
        .orElseThrow(
            () -> Failure.NOT_SUPPORTED.because("an array of " + element + " is not supported"));
    return Expr.of(type, items, frame -> Arrays.asList(Expr.evaluateAll(items, frame)));
  }

  /** An array that is the same for every row is sorted once, so a test costs a binary search. */
  static Expr quantified(String operator, boolean all, Expr tested, Expr untypedArray) {
    Expr array = arrayFor(tested, untypedArray);
    SqlType element = array.type().element().orElseThrow();
    Expr left = tested.orTyped(element);
    Comparer comparer = new Comparer(operator, left.type(), element);
    IntPredicate outcome = Comparer.outcome(operator);
    IntPredicate decisive = all ? outcome.negate() : outcome;
    return Expr.of(BOOL, List.of(left, array), frame -> {
      Object value = left.evaluate(frame);
      Sorted sorted = array.isFixed()
          ? frame.once(comparer, () -> sort(array, comparer, frame))
          : sort(array, comparer, frame);
      if (sorted.values().isEmpty() || value == null) {
        return (sorted.values().isEmpty() && !sorted.hasNull()) ? all : null;
      }
      if (anyDecides(comparer.widenLeft(value, frame), sorted.values(), comparer, decisive)) {
        return !all;
      }
      return sorted.hasNull() ? null : all;
    });
  }

  /** Evaluates {@code subject} once, and gives what {@code body} makes of that value. */
  static Expr sharing(Expr subject, UnaryOperator<Expr> body) {
    if (subject.position() >= 0 || subject.type() == SqlType.UNKNOWN) {
      return body.apply(subject);
    }
    Object key = new Object();
    Expr shared = Expr.of(subject.type(), List.of(subject), frame -> cell(key, frame)[0]);
    Expr result = body.apply(shared);
    return Expr.of(result.type(), List.of(result), frame -> {
      cell(key, frame)[0] = subject.evaluate(frame);
      return result.evaluate(frame);
    });
  }

  static Expr isDistinct(Expr first, Expr second) {
    Expr left = first.orTyped(comparedAs(second.type()));
    Expr right = second.orTyped(comparedAs(left.type()));
    Comparer comparer = new Comparer("=", left.type(), right.type());
    return Expr.of(BOOL, List.of(left, right), frame -> {
      Object a = left.evaluate(frame);
      Object b = right.evaluate(frame);
      return (a == null || b == null)
          ? Stream.of(a, b).anyMatch(Objects::nonNull)
          : comparer.compare(a, b, frame) != 0;
    });
  }

  private static @Nullable Object[] cell(Object key, Frame frame) {
    return frame.once(key, () -> new Object[1]);
  }

  private static boolean anyDecides(
      Object value, List<Object> sorted, Comparer comparer, IntPredicate decisive) {
    return decisive.test(comparer.order.compare(value, sorted.get(0)))
        || decisive.test(comparer.order.compare(value, sorted.get(sorted.size() - 1)))
        || (decisive.test(0) && Collections.binarySearch(sorted, value, comparer.order) >= 0);
  }

  /** A NULL array is like one that holds just a NULL. */
  private static Sorted sort(Expr array, Comparer comparer, Frame frame) {
    List<?> elements = (List<?>) array.evaluate(frame);
    List<Object> values = new ArrayList<>();
    for (Object element : elements == null ? List.of() : elements) {
      if (element != null) {
        values.add(comparer.widenRight(element, frame));
      }
    }
    values.sort(comparer.order);
    return new Sorted(values, elements == null || values.size() < elements.size());
  }
}
