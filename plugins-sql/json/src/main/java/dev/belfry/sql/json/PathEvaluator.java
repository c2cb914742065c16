package dev.belfry.sql.json;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.sql.json.JsonValue.Kind;
import dev.belfry.sql.json.PathNode.Operator;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.error.SqlError;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Predicate;

/**
 * Follows a JSON path through a value, depth first. Items go to a sink, which returns false to stop
 * the walk; each method here returns whether it is to go on.
 *
 * @param lenient whether an item of the wrong shape gives nothing instead of an error
 * @param mayUseZone whether the session's zone may decide the result
 * @param current the item that the innermost filter tests
 * @param lastIndex that of the array of the innermost subscript
 */
record PathEvaluator(
    boolean strict,
    boolean lenient,
    boolean mayUseZone,
    Jsonb root,
    Jsonb variables,
    Jsonb current,
    int lastIndex,
    CallContext context) {
  boolean walk(PathNode node, Predicate<Jsonb> sink) {
    if (node instanceof PathNode.Access access) {
      PathEvaluator next =
          followsDescendants(access.source()) ? with(true, current, lastIndex) : this;
      return walk(access.source(), item -> next.step(access.step(), item, !strict, sink));
    }
    if (node instanceof PathNode.Signed signed) {
      return items(signed.operand()).stream()
          .map(item -> PathMethods.number(item, PathError.NO_NUMBER, "a sign"))
          .allMatch(
              value -> sink.test(PathMethods.decimal(signed.negates() ? value.negate() : value)));
    }
    return sink.test(single(node));
  }
  /** The items of an operand. In lax mode, an array stands for its elements. */
  List<Jsonb> items(PathNode node) {
    List<Jsonb> items = new ArrayList<>();
    walk(node, item -> {
      List<Jsonb> more = strict ? List.of(item) : item.asElements();
      context.reserve((long) Long.BYTES * more.size());
      items.addAll(more);
      return true;
    });
    return items;
  }
  /** In strict mode, the walk goes on to find any error. */
  boolean exists(PathNode node) {
    boolean[] found = {false};
    walk(node, item -> {
      found[0] = true;
      return strict;
    });
    return found[0];
  }

  private Jsonb single(PathNode node) {
    if (node.isPredicate()) {
      return new PathConditions(this).test(node);
    } else if (node instanceof PathNode.Constant constant) {
      return constant.value();
    } else if (node instanceof PathNode.Binary binary) {
      List<Jsonb> left = items(binary.left());
      List<Jsonb> right = items(binary.right());
      return PathMethods.compute(
          binary.operator(), operand(left, binary.operator()), operand(right, binary.operator()));
    } else if (node instanceof PathNode.Variable variable) {
      return Optional.ofNullable(variables.member(variable.name()))
          .orElseThrow(() -> SqlError.UNKNOWN_OBJECT.because(
              "the jsonpath variable " + quote(variable.name()) + " has no value"));
    }
    return node == PathNode.Reference.ROOT
        ? root
        : node == PathNode.Reference.CURRENT
            ? current
            : PathMethods.decimal(BigDecimal.valueOf(lastIndex));
  }

  private static BigDecimal operand(List<Jsonb> items, Operator operator) {
    if (items.size() != 1) {
      throw PathError.NOT_SINGLE.because(operator.symbol + " needs one number on each side");
    }
    return PathMethods.number(items.get(0), PathError.NOT_SINGLE, operator.symbol);
  }

  private PathEvaluator with(boolean lenient, Jsonb current, int lastIndex) {
    return new PathEvaluator(
        strict, lenient, mayUseZone, root, variables, current, lastIndex, context);
  }

  private boolean step(PathStep step, Jsonb item, boolean unwraps, Predicate<Jsonb> sink) {
    context.checkStatement();
    if (step instanceof PathStep.Descendants levels) {
      return (levels.first() > 0 || sink.test(item)) && descend(item, 1, levels, sink);
    }
    if (step instanceof PathStep.Method method && method.name().equals("type")) {
      return sink.test(new Jsonb.Text(
          item instanceof Moment moment ? moment.form().spelling : item.kind().toString()));
    }
    if (step == PathStep.Wildcard.ELEMENTS
        || step instanceof PathStep.Subscripts
        || (step instanceof PathStep.Method method && method.name().equals("size"))) {
      return (strict && item.kind() != Kind.ARRAY)
          ? skip(lenient, PathError.NO_ARRAY, step, item)
          : stepInArray(step, item.asElements(), sink);
    }
    if (unwraps && item.kind() == Kind.ARRAY) {
      return all(item.elements(), element -> step(step, element, false, sink));
    }
    if (step instanceof PathStep.Filter filter) {
      PathEvaluator inner = with(lenient, item, lastIndex);
      return new PathConditions(inner).test(filter.predicate()) != Jsonb.Literal.TRUE
          || sink.test(item);
    }
    if (step instanceof PathStep.Member member) {
      Jsonb value = item.member(member.key());
      return value == null ? skip(lenient, PathError.NO_MEMBER, step, item) : sink.test(value);
    }
    if (step instanceof PathStep.Method method) {
      if (PathMethods.OF_TIMES.contains(method.name())) {
        return sink.test(Moment.of(method, item, mayUseZone, context));
      }
      return method.name().equals("keyvalue")
          ? pairs(item, sink)
          : sink.test(PathMethods.convert(method, item, context));
    }
    return item.kind() == Kind.OBJECT
        ? all(item.fields().values(), sink)
        : skip(lenient, PathError.NO_OBJECT, step, item);
  }

  private boolean stepInArray(PathStep step, List<Jsonb> elements, Predicate<Jsonb> sink) {
    if (!(step instanceof PathStep.Subscripts subscripts)) {
      return step == PathStep.Wildcard.ELEMENTS
          ? all(elements, sink)
          : sink.test(PathMethods.decimal(BigDecimal.valueOf(elements.size())));
    }
    PathEvaluator inner = with(lenient, current, elements.size() - 1);
    for (PathStep.Range range : subscripts.ranges()) {
      int from = inner.index(range.from());
      int to = range.to() == null ? from : inner.index(range.to());
      if (!lenient && (from < 0 || from > to || to >= elements.size())) {
        throw PathError.BAD_SUBSCRIPT.because("the subscript " + range + " is outside its array");
      }
      for (int i = Math.max(0, from); i <= Math.min(to, elements.size() - 1); i++) {
        if (!sink.test(elements.get(i))) {
          return false;
        }
      }
    }
    return true;
  }

  private int index(PathNode node) {
    List<Jsonb> items = new ArrayList<>();
    walk(node, item -> items.add(item) && items.size() < 2);
    BigInteger index = items.size() == 1
        ? PathMethods.number(items.get(0), PathError.BAD_SUBSCRIPT, "a subscript")
            .toBigInteger()
        : null;
    if (index == null || index.bitLength() >= Integer.SIZE) {
      throw PathError.BAD_SUBSCRIPT.because("the subscript " + node + " is not one integer");
    }
    return index.intValue();
  }
  /** Level {@code last} alone stands for the leaves. */
  private boolean descend(
      Jsonb parent, int level, PathStep.Descendants levels, Predicate<Jsonb> sink) {
    for (Jsonb child :
        parent.kind() == Kind.ARRAY ? parent.elements() : parent.fields().values()) {
      boolean wanted = level >= levels.first()
          || (levels.first() == PathStep.Descendants.LAST
              && levels.last() == PathStep.Descendants.LAST
              && child.kind().isScalar());
      if (level <= levels.last()
          && ((wanted && !sink.test(child)) || !descend(child, level + 1, levels, sink))) {
        return false;
      }
    }
    return true;
  }
  /** The id tells the objects of one value apart; that of the whole is 0. */
  private boolean pairs(Jsonb object, Predicate<Jsonb> sink) {
    if (object.kind() != Kind.OBJECT) {
      return skip(false, PathError.NO_OBJECT, ".keyvalue()", object);
    }
    int[] id = {0};
    if (object != root) {
      descend(
          root,
          1,
          new PathStep.Descendants(1, PathStep.Descendants.LAST),
          item -> ++id[0] > 0 && item != object);
    }
    for (Map.Entry<String, Jsonb> member : object.members()) {
      SortedMap<String, Jsonb> pair = Jsonb.newFields();
      pair.putAll(Map.of(
          "id",
          PathMethods.decimal(BigDecimal.valueOf(id[0])),
          "key",
          new Jsonb.Text(member.getKey()),
          "value",
          member.getValue()));
      if (!sink.test(Jsonb.object(pair))) {
        return false;
      }
    }
    return true;
  }

  private static boolean followsDescendants(PathNode node) {
    return node instanceof PathNode.Access access
        && (access.step() instanceof PathStep.Descendants || followsDescendants(access.source()));
  }

  private static boolean all(Collection<Jsonb> items, Predicate<Jsonb> sink) {
    for (Jsonb item : items) {
      if (!sink.test(item)) {
        return false;
      }
    }
    return true;
  }

  private static boolean skip(boolean lenient, PathError error, Object step, Jsonb item) {
    if (!lenient) {
      throw error.because(step + " finds nothing in this JSON " + item.kind());
    }
    return true;
  }
}
