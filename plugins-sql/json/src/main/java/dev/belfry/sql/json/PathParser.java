package dev.belfry.sql.json;

import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.belfry.api.Numeric;
import dev.belfry.sql.json.PathNode.Operator;
import dev.belfry.sql.json.PathNode.Reference;
import dev.belfry.sql.json.PathNode.Test.Form;
import dev.belfry.sql.spi.error.SqlError;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a JSON path. */
final class PathParser {
  private static final int MAX_CHARS = 65_536;

  /**
   * Of parentheses, operators and steps together. It bounds the stack of every walk over a path.
   */
  private static final int MAX_DEPTH = 300;

  private final PathText in;
  private int depth;
  private int filters;
  private int subscripts;

  private PathParser(String text) {
    this.in = new PathText(text);
  }

  /**
   * A path is stored as it is printed, which may be longer and deeper, so that must be read too.
   */
  static JsonPath parse(String text) {
    return read(read(text).toString());
  }

  private static JsonPath read(String text) {
    if (text.length() > MAX_CHARS) {
      throw SqlError.LIMIT_EXCEEDED.because("a jsonpath has at most " + MAX_CHARS + " characters");
    }
    PathParser parser = new PathParser(text);
    if (parser.in.atEnd()) {
      throw SqlError.BAD_TEXT.because("a jsonpath cannot be empty");
    }
    boolean strict = !parser.in.accept("lax") && parser.in.accept("strict");
    PathNode expression = parser.binary(0);
    if (!parser.in.atEnd()) {
      throw parser.in.unexpected();
    }
    return new JsonPath(strict, expression);
  }
  /** What has only operators of at least this precedence outside its parentheses. */
  private PathNode binary(int least) {
    int outer = depth;
    PathNode left = unary();
    while (true) {
      if (least <= Operator.COMPARISON && in.accept("like_regex")) {
        left = likeRegex(checked(left, false));
      }
      Operator operator = operator(least);
      if (operator == null) {
        depth = outer;
        return left;
      }
      descend();
      boolean logical = operator.precedence < Operator.COMPARISON;
      PathNode right = checked(binary(operator.precedence + 1), logical);
      boolean isPrefix = right instanceof PathNode.Variable
          || (right instanceof PathNode.Constant constant
              && constant.value() instanceof Jsonb.Text);
      if (operator == Operator.STARTS_WITH && !isPrefix) {
        throw in.failure("starts with takes a string or a variable");
      }
      left = new PathNode.Binary(operator, checked(left, logical), right);
    }
  }

  private @Nullable Operator operator(int least) {
    if (least <= Operator.COMPARISON && in.accept("starts")) {
      in.expect("with");
      return Operator.STARTS_WITH;
    }
    if (least <= Operator.COMPARISON && in.accept("<>")) {
      return Operator.NOT_EQUAL;
    }
    for (Operator operator : Operator.values()) {
      if (operator.precedence >= least && in.accept(operator.symbol)) {
        return operator;
      }
    }
    return null;
  }

  private PathNode likeRegex(PathNode operand) {
    String pattern = in.string();
    String flags = in.accept("flag") ? in.string() : "";
    if (!flags.matches("[ismxq]*")) {
      throw in.failure("the flags of like_regex are i, s, m and q");
    }
    if (flags.contains("x") && !flags.contains("q")) {
      throw SqlError.NOT_SUPPORTED.because("the flag x of like_regex is not supported");
    }
    return new PathNode.LikeRegex(operand, pattern, CharMatcher.anyOf(flags).retainFrom("ismxq"));
  }

  private PathNode unary() {
    descend();
    if (in.accept("!")) {
      if (!in.isAt("(") && !in.isAt("exists")) {
        throw in.unexpected();
      }
      return new PathNode.Test(Form.NOT, checked(primary(), true));
    }
    boolean negates = in.accept("-");
    if (negates || in.accept("+")) {
      PathNode operand = checked(unary(), false);
      return operand instanceof PathNode.Constant constant
              && constant.value() instanceof Jsonb.Decimal number
          ? new PathNode.Constant(
              negates ? PathMethods.decimal(number.value().toBigDecimal().negate()) : number)
          : new PathNode.Signed(negates, operand);
    }
    PathNode node = primary();
    for (PathStep step = step(); step != null; step = step()) {
      descend();
      node = new PathNode.Access(node, step);
    }
    return node;
  }

  private PathNode primary() {
    if (in.accept("exists")) {
      return new PathNode.Test(Form.EXISTS, checked(parenthesized(), false));
    }
    if (in.isAt("(")) {
      PathNode inner = parenthesized();
      if (!in.accept("is")) {
        return inner;
      }
      in.expect("unknown");
      return new PathNode.Test(Form.IS_UNKNOWN, checked(inner, true));
    }
    if (in.accept("$")) {
      return in.touchesName() ? new PathNode.Variable(in.name()) : Reference.ROOT;
    }
    if (filters > 0 && in.accept("@")) {
      return Reference.CURRENT;
    }
    if (subscripts > 0 && in.accept("last")) {
      return Reference.LAST;
    }
    for (Jsonb.Literal word : Jsonb.Literal.values()) {
      if (in.accept(word.name())) {
        return new PathNode.Constant(word);
      }
    }
    Numeric number = in.number();
    return new PathNode.Constant(
        number == null ? new Jsonb.Text(in.string()) : new Jsonb.Decimal(number));
  }

  private @Nullable PathStep step() {
    if (in.accept("?")) {
      filters++;
      PathNode predicate = checked(parenthesized(), true);
      filters--;
      return new PathStep.Filter(predicate);
    }
    if (in.accept("[")) {
      PathStep step = in.accept("*") ? PathStep.Wildcard.ELEMENTS : ranges();
      in.expect("]");
      return step;
    }
    if (!in.accept(".")) {
      return null;
    }
    if (in.accept("**")) {
      return descendants();
    }
    if (in.accept("*")) {
      return PathStep.Wildcard.MEMBERS;
    }
    boolean quoted = in.isAt("\"");
    String name = in.name();
    return !quoted && in.accept("(") ? method(Ascii.toLowerCase(name)) : new PathStep.Member(name);
  }

  private PathStep ranges() {
    subscripts++;
    List<PathStep.Range> ranges = new ArrayList<>();
    do {
      ranges.add(new PathStep.Range(
          checked(binary(0), false), in.accept("to") ? checked(binary(0), false) : null));
    } while (in.accept(","));
    subscripts--;
    return new PathStep.Subscripts(ranges);
  }

  private PathStep descendants() {
    if (!in.accept("{")) {
      return new PathStep.Descendants(0, PathStep.Descendants.LAST);
    }
    int first = level();
    int last = in.accept("to") ? level() : first;
    in.expect("}");
    return new PathStep.Descendants(first, last);
  }

  private int level() {
    return in.accept("last") ? PathStep.Descendants.LAST : in.integer();
  }

  private PathStep method(String name) {
    if (name.equals("datetime") && in.isAt("\"")) {
      throw SqlError.NOT_SUPPORTED.because(
          "a template for datetime() in a jsonpath is not supported");
    }
    if (!PathMethods.NAMES.contains(name) && !PathMethods.OF_TIMES.contains(name)) {
      throw in.failure("there is no method " + quote(name));
    }
    List<String> arguments = new ArrayList<>();
    while (name.equals("decimal")
        && arguments.size() < 2
        && (arguments.isEmpty() ? !in.isAt(")") : in.accept(","))) {
      arguments.add((!in.accept("+") && in.accept("-") ? "-" : "") + in.integer());
    }
    if (name.startsWith("time") && !in.isAt(")")) {
      arguments.add(Integer.toString(in.integer()));
    }
    in.expect(")");
    return new PathStep.Method(name, arguments);
  }

  private PathNode parenthesized() {
    in.expect("(");
    PathNode inner = binary(0);
    in.expect(")");
    return inner;
  }

  private PathNode checked(PathNode node, boolean predicate) {
    if (node.isPredicate() != predicate) {
      throw in.failure(
          node + (predicate ? " is no condition" : " is a condition, where a value is needed"));
    }
    return node;
  }

  private void descend() {
    if (++depth > MAX_DEPTH) {
      throw SqlError.TOO_COMPLEX.because("a jsonpath nests at most " + MAX_DEPTH + " deep");
    }
  }
}
