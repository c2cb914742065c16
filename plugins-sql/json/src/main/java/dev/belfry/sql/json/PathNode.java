package dev.belfry.sql.json;

/**
 * A part of a JSON path. Its {@code toString} is the spelling that PostgreSQL prints, but for outer
 * parentheses.
 */
sealed interface PathNode {
  /** Whether it is true, false or unknown, and not a sequence of items. */
  default boolean isPredicate() {
    return false;
  }
  /** How tightly it binds. */
  default int precedence() {
    return Integer.MAX_VALUE;
  }
  /** In parentheses, unless it binds more tightly than this. */
  default String above(int precedence) {
    return precedence() > precedence ? toString() : "(" + this + ")";
  }

  /** The operators, from the loosest to the tightest. */
  enum Operator {
    OR("||", 0),
    AND("&&", 1),
    EQUAL("==", 2),
    NOT_EQUAL("!=", 2),
    AT_MOST("<=", 2),
    AT_LEAST(">=", 2),
    LESS("<", 2),
    GREATER(">", 2),
    STARTS_WITH("starts with", 2),
    PLUS("+", 3),
    MINUS("-", 3),
    TIMES("*", 4),
    DIVIDE("/", 4),
    MODULO("%", 4);

    static final int COMPARISON = 2;
    static final int SIGN = 5;

    final String symbol;
    final int precedence;

    Operator(String symbol, int precedence) {
      this.symbol = symbol;
      this.precedence = precedence;
    }
  }

  /** The whole value, the item that a filter tests, or the last index of an array. */
  enum Reference implements PathNode {
    ROOT,
    CURRENT,
    LAST;

    @Override
    public String toString() {
      return this == ROOT ? "$" : this == CURRENT ? "@" : "last";
    }
  }

  record Constant(Jsonb value) implements PathNode {
    @Override
    public String toString() {
      return value.text();
    }
  }

  record Variable(String name) implements PathNode {
    @Override
    public String toString() {
      return "$" + JsonbPrinter.quoted(name);
    }
  }

  record Binary(Operator operator, PathNode left, PathNode right) implements PathNode {
    @Override
    public boolean isPredicate() {
      return precedence() <= Operator.COMPARISON;
    }

    @Override
    public int precedence() {
      return operator.precedence;
    }

    @Override
    public String toString() {
      return left.above(precedence()) + " " + operator.symbol + " " + right.above(precedence());
    }
  }

  record Signed(boolean negates, PathNode operand) implements PathNode {
    @Override
    public int precedence() {
      return Operator.SIGN;
    }

    @Override
    public String toString() {
      return (negates ? "-" : "+") + operand.above(precedence());
    }
  }

  /** A predicate of one operand. */
  record Test(Form form, PathNode operand) implements PathNode {
    /** Each with its spelling. */
    enum Form {
      NOT("!(%s)"),
      IS_UNKNOWN("(%s) is unknown"),
      EXISTS("exists (%s)");

      private final String template;

      Form(String template) {
        this.template = template;
      }
    }

    @Override
    public boolean isPredicate() {
      return true;
    }

    @Override
    public String toString() {
      return form.template.replace("%s", operand.toString());
    }
  }

  record LikeRegex(PathNode operand, String pattern, String flags) implements PathNode {
    @Override
    public boolean isPredicate() {
      return true;
    }

    @Override
    public String toString() {
      return operand.above(Operator.SIGN) + " like_regex " + JsonbPrinter.quoted(pattern)
          + (flags.isEmpty() ? "" : " flag \"" + flags + "\"");
    }
  }

  /** A step from each item of another node. */
  record Access(PathNode source, PathStep step) implements PathNode {
    @Override
    public String toString() {
      boolean isNumber =
          source instanceof Constant constant && constant.value() instanceof Jsonb.Decimal;
      return (isNumber || source.isPredicate() ? "(" + source + ")" : source.above(Operator.SIGN))
          + step;
    }
  }
}
