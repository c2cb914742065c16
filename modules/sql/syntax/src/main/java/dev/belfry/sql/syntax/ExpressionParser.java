package dev.belfry.sql.syntax;

import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.Expression.Compound;
import dev.belfry.sql.syntax.Expression.Form;
import dev.belfry.sql.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Parses expressions by precedence climbing, with PostgreSQL's precedences. */
final class ExpressionParser {
  /**
   * Everything after the parser recurses over an expression, so this is what protects the stack.
   */
  static final int MAX_DEPTH = 400;

  private static final int OR = 1;
  private static final int AND = 2;
  private static final int NOT = 3;
  private static final int IS = 4;
  private static final int COMPARISON = 5;
  private static final int MEMBERSHIP = 6;
  private static final int OTHER = 7;
  private static final int SUM = 8;
  private static final int PRODUCT = 9;
  private static final int POWER = 10;
  private static final int ZONE = 11;
  private static final int SIGN = 12;
  private static final int CAST = 13;

  private static final Set<String> MEMBERSHIP_WORDS =
      TokenStream.words("between in like ilike similar");
  private static final Set<String> QUANTIFIERS = TokenStream.words("any all some");

  private final Grammar grammar;
  private final TokenStream in;
  private final StandardSyntax standard;

  ExpressionParser(Grammar grammar) {
    this.grammar = grammar;
    this.in = grammar.in;
    this.standard = new StandardSyntax(in, this);
  }

  Expression expression() {
    return checkDepth(climb(OR));
  }

  /** An expression that stops before NOT NULL and the like, as a column's default must. */
  Expression simpleExpression() {
    return checkDepth(climb(OTHER));
  }

  /** An expression inside another, which will check the depth of both. */
  Expression nested() {
    return climb(OR);
  }

  Expression expressionOrDefault() {
    return in.accept("default") ? new Expression.Default() : expression();
  }

  /** A long chain of operators nests deeply though its parse did not. */
  private Expression checkDepth(Expression root) {
    List<Expression> level = root.parts();
    for (int depth = 1; !level.isEmpty(); depth++) {
      if (depth > MAX_DEPTH) {
        throw in.failure(
            SqlError.TOO_COMPLEX, "operators nest at most " + MAX_DEPTH + " levels deep");
      }
      level = level.stream().flatMap(expression -> expression.parts().stream()).toList();
    }
    return root;
  }

  private Expression climb(int weakest) {
    grammar.descend();
    Expression left = prefixed();
    int last = 0;
    for (int strength = strengthOfNext(); strength >= weakest; strength = strengthOfNext()) {
      if (strength == COMPARISON && last == COMPARISON) {
        throw in.unexpected();
      }
      left = infix(left, strength);
      last = left instanceof Expression.Quantified ? 0 : strength;
    }
    grammar.ascend();
    return left;
  }

  private int strengthOfNext() {
    Token next = in.peek();
    if (next.kind() == Kind.SYMBOL) {
      return switch (next.value()) {
        case "=", "<>", "<", "<=", ">", ">=" -> COMPARISON;
        case "+", "-" -> SUM;
        case "*", "/", "%" -> PRODUCT;
        case "^" -> POWER;
        case "::" -> CAST;
        default -> "+-*/<>=~!@#%^&|`?".indexOf(next.value().charAt(0)) >= 0 ? OTHER : 0;
      };
    }
    if (next.kind() != Kind.WORD) {
      return 0;
    }
    return switch (next.value()) {
      case "or" -> OR;
      case "and" -> AND;
      case "is", "isnull", "notnull" -> IS;
      case "not" -> MEMBERSHIP_WORDS.contains(in.peek(1).value()) ? MEMBERSHIP : 0;
      case "collate" -> CAST;
      case "at" -> in.at("at", "time", "zone") || in.at("at", "local") ? ZONE : 0;
      case "similar" -> in.at("similar", "to") ? MEMBERSHIP : 0;
      case "operator" -> in.peek(1).is("(") ? OTHER : 0;
      default -> in.atOneOf(MEMBERSHIP_WORDS) ? MEMBERSHIP : 0;
    };
  }

  private Expression infix(Expression left, int strength) {
    return switch (strength) {
      case OR -> chain(Form.OR, "or", left, AND);
      case AND -> chain(Form.AND, "and", left, NOT);
      case IS -> test(left);
      case MEMBERSHIP -> in.accept("not") ? not(membership(left, true)) : membership(left, false);
      case ZONE -> inZone(left);
      case CAST -> postfix(left);
      default -> operation(left, strength);
    };
  }

  private Expression chain(Form form, String word, Expression first, int operandStrength) {
    List<Expression> rest = new ArrayList<>();
    while (in.accept(word)) {
      rest.add(climb(operandStrength));
    }
    return Compound.of(form, first, rest);
  }

  private Expression operation(Expression left, int strength) {
    int position = in.position();
    String operator = operatorSymbol();
    return atQuantifier()
        ? quantified(operator, left, false)
        : new Expression.Operation(operator, List.of(left, climb(strength + 1)), position);
  }

  /** Every operator is the system's. */
  private String operatorSymbol() {
    if (!in.accept("operator", "(")) {
      return in.take().value();
    }
    if (in.atName() && !in.accept("pg_catalog", ".")) {
      throw in.failure(SqlError.UNKNOWN_FUNCTION, "only pg_catalog has operators");
    }
    String symbol = in.expect(Kind.SYMBOL);
    in.expect(")");
    return symbol;
  }

  private boolean atQuantifier() {
    return in.atOneOf(QUANTIFIERS) && in.peek(1).is("(");
  }

  /** {@code NOT LIKE ANY} is the negation of {@code LIKE ALL}, which {@code swapped} asks for. */
  private Expression quantified(String operator, Expression left, boolean swapped) {
    boolean all = in.take().is("all") != swapped;
    List<Expression> array = grammar.operands.list();
    if (array.size() > 1) {
      throw in.failure(SqlError.SYNTAX, "ANY and ALL take one array or subquery");
    }
    return new Expression.Quantified(operator, all, left, array.get(0));
  }

  private Expression inZone(Expression time) {
    int position = in.position();
    if (in.accept("at", "local")) {
      return Expression.Call.plain("timezone", List.of(time), position);
    }
    in.expect("at", "time", "zone");
    return Expression.Call.plain("timezone", List.of(climb(SIGN), time), position);
  }

  private Expression test(Expression operand) {
    if (in.accept("isnull") || in.accept("is", "null")) {
      return Compound.of(Form.IS_NULL, operand);
    }
    if (in.accept("notnull") || in.accept("is", "not", "null")) {
      return Compound.of(Form.IS_NOT_NULL, operand);
    }
    in.expect("is");
    boolean negated = in.accept("not");
    Expression test;
    if (in.at("true") || in.at("false")) {
      test = Compound.of(Form.IS_TRUTH, operand, new Expression.Truth(in.take().is("true")));
    } else if (standard.atTest()) {
      test = standard.test(operand);
    } else if (in.accept("unknown")) {
      test = Compound.of(Form.IS_TRUTH, operand, new Expression.Text(null));
    } else {
      in.expect("distinct", "from");
      test = Compound.of(Form.IS_DISTINCT, operand, climb(COMPARISON));
    }
    return negated ? not(test) : test;
  }

  private Expression membership(Expression operand, boolean negated) {
    if (in.accept("similar", "to")) {
      int position = in.position();
      Expression pattern = climb(OTHER);
      List<Expression> written =
          in.accept("escape") ? List.of(pattern, climb(OTHER)) : List.of(pattern);
      return new Expression.Operation(
          "~",
          List.of(operand, Expression.Call.plain("similar_to_escape", written, position)),
          position);
    }
    if (in.accept("in")) {
      List<Expression> items = grammar.operands.list();
      return items.size() == 1 && items.get(0) instanceof Expression.Subquery rows
          ? new Expression.Quantified("=", false, operand, rows)
          : Compound.of(Form.IN, operand, items);
    }
    if (in.accept("between")) {
      Form form = !in.accept("asymmetric") && in.accept("symmetric")
          ? Form.BETWEEN_SYMMETRIC
          : Form.BETWEEN;
      Expression low = climb(OTHER);
      in.expect("and");
      return Compound.of(form, operand, low, climb(OTHER));
    }
    int position = in.position();
    String operator = in.take().is("like") ? "~~" : "~~*";
    if (atQuantifier()) {
      return quantified(operator, operand, negated);
    }
    Expression pattern = climb(OTHER);
    if (in.accept("escape")) {
      pattern = Expression.Call.plain("like_escape", List.of(pattern, climb(OTHER)), position);
    }
    return new Expression.Operation(operator, List.of(operand, pattern), position);
  }

  private Expression postfix(Expression operand) {
    if (in.accept("::")) {
      return new Expression.Cast(operand, new TypeParser(in).type());
    }
    if (new TypeParser(in).skipCollation()) {
      return operand;
    }
    throw in.unsupported(in.at("[") ? "a subscript" : "a collation other than \"C\"");
  }

  private Expression prefixed() {
    if (in.accept("not")) {
      return not(climb(NOT));
    }
    boolean isSign = in.at("-") || in.at("+");
    if (!isSign && strengthOfNext() != OTHER) {
      return grammar.operands.operand();
    }
    int position = in.position();
    String sign = operatorSymbol();
    Expression operand = climb(isSign ? SIGN : SUM);
    if (sign.equals("-") && operand instanceof Expression.Digits number) {
      String digits = number.text();
      return new Expression.Digits(digits.startsWith("-") ? digits.substring(1) : "-" + digits);
    }
    return new Expression.Operation(sign, List.of(operand), position);
  }

  private static Expression not(Expression operand) {
    return Compound.of(Form.NOT, operand);
  }
}
