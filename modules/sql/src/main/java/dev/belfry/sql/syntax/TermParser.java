package dev.belfry.sql.syntax;

import dev.belfry.sql.error.Failure;
import dev.belfry.sql.syntax.Term.Compound;
import dev.belfry.sql.syntax.Term.Form;
import dev.belfry.sql.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Parses expressions by precedence climbing, with PostgreSQL's precedences. */
final class TermParser {
  /** Everything after the parser recurses over a term, so this is what protects the stack. */
  static final int MAX_DEPTH = 400;

  /** The parser itself takes several frames for each parenthesis or call. */
  static final int MAX_NESTING = 128;

  static final int MAX_PARAMETERS = 65_535;

  private static final int OR = 1;
  private static final int AND = 2;
  private static final int NOT = 3;
  private static final int IS = 4;
  private static final int COMPARISON = 5;
  private static final int MEMBERSHIP = 6;
  private static final int OTHER = 7;
  private static final int SUM = 8;
  private static final int PRODUCT = 9;
  private static final int SIGN = 10;
  private static final int CAST = 11;

  private static final Set<String> MEMBERSHIP_WORDS = Tokens.words("between in like ilike similar");
  private static final Set<String> QUERY_WORDS = Tokens.words("select with values table");
  private static final Set<String> NILADIC =
      Tokens.words("current_timestamp localtimestamp current_date current_user session_user user"
          + " current_role current_schema current_catalog");
  private static final Set<String> SPECIAL_CALLS = Tokens.words("exists extract overlay position");
  private static final Set<String> CALL_SUFFIXES = Tokens.words("over filter within");

  private final Tokens in;
  private int nesting;

  TermParser(Tokens in) {
    this.in = in;
  }

  Term term() {
    return checkDepth(climb(OR));
  }

  /** A term that stops before NOT NULL and the like, as a column's default must. */
  Term simpleTerm() {
    return checkDepth(climb(OTHER));
  }

  Term termOrDefault() {
    return in.accept("default") ? new Term.Default() : term();
  }

  /** A long chain of operators nests deeply though its parse did not. */
  private Term checkDepth(Term root) {
    List<Term> level = root.parts();
    for (int depth = 1; !level.isEmpty(); depth++) {
      refuseBeyond(depth, MAX_DEPTH, "operators");
      level = level.stream().flatMap(term -> term.parts().stream()).toList();
    }
    return root;
  }

  private void refuseBeyond(int depth, int limit, String what) {
    if (depth > limit) {
      throw in.failure(Failure.TOO_COMPLEX, what + " nest at most " + limit + " levels deep");
    }
  }

  private Term climb(int weakest) {
    refuseBeyond(++nesting, MAX_NESTING, "parentheses and calls");
    Term left = prefixed();
    int last = 0;
    for (int strength = strengthOfNext(); strength >= weakest; strength = strengthOfNext()) {
      if (strength == COMPARISON && last == COMPARISON) {
        throw in.unexpected();
      }
      left = infix(left, strength);
      last = left instanceof Term.Quantified ? 0 : strength;
    }
    nesting--;
    return left;
  }

  private int strengthOfNext() {
    Token next = in.peek();
    if (next.kind() == Kind.SYMBOL) {
      return switch (next.value()) {
        case "=", "<>", "<", "<=", ">", ">=" -> COMPARISON;
        case "+", "-" -> SUM;
        case "*", "/", "%" -> PRODUCT;
        case "::", "[" -> CAST;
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
      case "at" -> in.at("at", "time", "zone") ? CAST : 0;
      default -> in.atOneOf(MEMBERSHIP_WORDS) ? MEMBERSHIP : 0;
    };
  }

  private Term infix(Term left, int strength) {
    return switch (strength) {
      case OR -> chain(Form.OR, "or", left, AND);
      case AND -> chain(Form.AND, "and", left, NOT);
      case IS -> test(left);
      case MEMBERSHIP -> in.accept("not") ? not(membership(left)) : membership(left);
      case CAST -> postfix(left);
      default -> operation(left, strength);
    };
  }

  private Term chain(Form form, String word, Term first, int operandStrength) {
    List<Term> rest = new ArrayList<>();
    while (in.accept(word)) {
      rest.add(climb(operandStrength));
    }
    return Compound.of(form, first, rest);
  }

  private Term operation(Term left, int strength) {
    if (strength == OTHER && !in.at("||")) {
      throw in.unsupported("operator " + in.peek().value());
    }
    String operator = in.take().value();
    boolean all = in.at("all");
    if (strength == COMPARISON && (in.accept("all") || in.accept("any") || in.accept("some"))) {
      open();
      Term array = climb(OR);
      in.expect(")");
      return new Term.Quantified(operator, all, left, array);
    }
    return new Term.Operation(operator, List.of(left, climb(strength + 1)));
  }

  private Term test(Term operand) {
    if (in.accept("isnull") || in.accept("is", "null") || in.accept("is", "unknown")) {
      return Compound.of(Form.IS_NULL, operand);
    }
    if (in.accept("notnull")
        || in.accept("is", "not", "null")
        || in.accept("is", "not", "unknown")) {
      return Compound.of(Form.IS_NOT_NULL, operand);
    }
    in.expect("is");
    boolean negated = in.accept("not");
    Term test;
    if (in.at("true") || in.at("false")) {
      test = Compound.of(Form.IS_TRUTH, operand, new Term.Truth(in.take().is("true")));
    } else {
      in.expect("distinct", "from");
      test = Compound.of(Form.IS_DISTINCT, operand, climb(COMPARISON));
    }
    return negated ? not(test) : test;
  }

  private Term membership(Term operand) {
    if (in.at("similar")) {
      throw in.unsupported("SIMILAR TO");
    }
    if (in.accept("in")) {
      return Compound.of(Form.IN, operand, list());
    }
    if (in.accept("between")) {
      in.refuse(Set.of("symmetric"), "BETWEEN");
      Term low = climb(OTHER);
      in.expect("and");
      return Compound.of(Form.BETWEEN, operand, low, climb(OTHER));
    }
    Form form = in.take().is("like") ? Form.LIKE : Form.ILIKE;
    in.refuse(Set.of("any", "all", "some"), "LIKE");
    Term pattern = climb(OTHER);
    Term escape = in.accept("escape") ? climb(OTHER) : new Term.Text("\\");
    return Compound.of(form, operand, pattern, escape);
  }

  private Term postfix(Term operand) {
    if (in.accept("::")) {
      return new Term.Cast(operand, TypeName.parse(in));
    }
    if (in.at("collate") && in.peek(1).value().equals("C")) {
      in.take();
      in.take();
      return operand;
    }
    throw in.unsupported(
        in.at("[") ? "a subscript" : in.at("at") ? "AT TIME ZONE" : "a collation other than \"C\"");
  }

  private Term prefixed() {
    if (in.accept("not")) {
      return not(climb(NOT));
    }
    if (!in.at("-") && !in.at("+")) {
      return primary();
    }
    String sign = in.take().value();
    Term operand = climb(SIGN);
    if (sign.equals("-") && operand instanceof Term.Digits number) {
      String digits = number.text();
      return new Term.Digits(digits.startsWith("-") ? digits.substring(1) : "-" + digits);
    }
    return new Term.Operation(sign, List.of(operand));
  }

  private Term primary() {
    return switch (in.peek().kind()) {
      case NUMBER -> new Term.Digits(in.take().value());
      case STRING -> new Term.Text(in.take().value());
      case PARAMETER -> parameter();
      case WORD, QUOTED_NAME -> worded();
      case SYMBOL, END -> {
        List<Term> items = list();
        yield items.size() == 1 ? items.get(0) : new Compound(Form.ROW, items);
      }
    };
  }

  private Term parameter() {
    String digits = in.peek().value();
    int number = digits.length() > 5 ? 0 : Integer.parseInt(digits);
    if (number < 1 || number > MAX_PARAMETERS) {
      throw in.failure(Failure.UNKNOWN_PARAMETER, "parameters go from $1 to $" + MAX_PARAMETERS);
    }
    in.take();
    return new Term.Parameter(number);
  }

  private Term worded() {
    if (in.accept("null")) {
      return new Term.Text(null);
    }
    if (in.at("true") || in.at("false")) {
      return new Term.Truth(in.take().is("true"));
    }
    if (in.accept("case")) {
      return caseTerm();
    }
    if (in.accept("array")) {
      return array();
    }
    if (in.accept("cast", "(")) {
      Term operand = climb(OR);
      in.expect("as");
      TypeName type = TypeName.parse(in);
      in.expect(")");
      return new Term.Cast(operand, type);
    }
    if (in.at("row", "(")) {
      in.take();
      return new Compound(Form.ROW, list());
    }
    if (in.atOneOf(NILADIC)) {
      String function = in.take().value();
      in.accept("(", ")");
      return new Term.Call(function, List.of(), false);
    }
    return atTypedLiteral() ? typedLiteral() : nameOrCall();
  }

  private boolean atTypedLiteral() {
    return (in.atName() && in.peek(1).kind() == Kind.STRING)
        || (in.at("interval", "(") && in.peek(4).kind() == Kind.STRING)
        || in.at("timestamp", "with")
        || in.at("timestamp", "without")
        || in.at("double", "precision");
  }

  /** An interval's fields come after its text. */
  private Term typedLiteral() {
    boolean fieldsFollow = in.at("interval") && in.peek(1).kind() == Kind.STRING;
    TypeName type = TypeName.parse(in);
    Term text = new Term.Text(in.expect(Kind.STRING));
    return new Term.Cast(
        text, fieldsFollow ? new TypeName(type.type(), TypeName.intervalFields(in)) : type);
  }

  private Term nameOrCall() {
    in.accept("pg_catalog", ".");
    if (in.peek(1).is("(")) {
      in.refuse(SPECIAL_CALLS, "");
      return call(in.name());
    }
    String first = in.name();
    if (!in.accept(".")) {
      return new Term.Name(null, first);
    }
    String second = in.label();
    return first.equals("public") && in.accept(".")
        ? new Term.Name(second, in.label())
        : new Term.Name(first, second);
  }

  private Term call(String function) {
    open();
    boolean distinct = in.accept("distinct");
    boolean bare = !distinct && ((function.equals("count") && in.accept("*")) || in.at(")"));
    List<Term> arguments = bare ? List.of() : in.commaList(() -> climb(OR));
    in.refuse(Set.of("order"), "an aggregate with");
    in.expect(")");
    in.refuse(CALL_SUFFIXES, "");
    return new Term.Call(function, arguments, distinct);
  }

  private Term caseTerm() {
    List<Term> parts = new ArrayList<>();
    Form form = in.at("when") ? Form.CASE : Form.CASE_OF;
    if (form == Form.CASE_OF) {
      parts.add(climb(OR));
    }
    do {
      in.expect("when");
      parts.add(climb(OR));
      in.expect("then");
      parts.add(climb(OR));
    } while (in.at("when"));
    parts.add(in.accept("else") ? climb(OR) : new Term.Text(null));
    in.expect("end");
    return new Compound(form, parts);
  }

  private Term array() {
    if (in.at("(")) {
      throw in.unsupported("a subquery");
    }
    in.expect("[");
    List<Term> items = in.at("]") ? List.of() : in.commaList(() -> climb(OR));
    in.expect("]");
    return new Compound(Form.ARRAY, items);
  }

  private List<Term> list() {
    open();
    List<Term> items = in.commaList(() -> climb(OR));
    in.expect(")");
    return items;
  }

  private void open() {
    in.expect("(");
    if (in.atOneOf(QUERY_WORDS)) {
      throw in.unsupported("a subquery");
    }
  }

  private static Term not(Term operand) {
    return Compound.of(Form.NOT, operand);
  }
}
