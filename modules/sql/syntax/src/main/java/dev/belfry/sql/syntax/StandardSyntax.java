package dev.belfry.sql.syntax;

import com.google.common.collect.ImmutableMap;
import dev.belfry.sql.spi.error.SqlError;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Parses the calls that the standard spells with keywords, such as {@code EXTRACT(year FROM t)},
 * into plain ones.
 */
record StandardSyntax(TokenStream in, ExpressionParser expressions) {
  /** The functions whose arguments can be given in a plain list only if the name is quoted. */
  static final Set<String> NO_PLAIN_CALLS = TokenStream.words("extract normalize position");

  private static final Set<String> CALLS =
      TokenStream.words("extract normalize overlay position substring trim");
  private static final Set<String> JSON_CALLS = TokenStream.words(
      "json_array json_arrayagg json_exists json_objectagg json_query json_scalar json_serialize json_value");
  private static final Set<String> NORMAL_FORMS = TokenStream.words("nfc nfd nfkc nfkd");
  private static final Set<String> JSON_KINDS = TokenStream.words("value scalar array object");
  private static final Set<String> SIDES = TokenStream.words("both leading trailing");

  /** The present times that take a precision, with their types. */
  private static final ImmutableMap<String, String> PRESENT_TIMES = ImmutableMap.of(
      "current_time",
      "timetz",
      "current_timestamp",
      "timestamptz",
      "localtime",
      "time",
      "localtimestamp",
      "timestamp");

  boolean atCall() {
    return in.atOneOf(PRESENT_TIMES.keySet())
        || ((in.atOneOf(CALLS) || in.atOneOf(JSON_CALLS)) && in.peek(1).is("("));
  }

  Expression call() {
    in.refuse(JSON_CALLS, "");
    int position = in.position();
    String name = in.take().value();
    if (PRESENT_TIMES.containsKey(name)) {
      return presentTime(name, PRESENT_TIMES.get(name), position);
    }
    in.expect("(");
    if (name.equals("trim")) {
      name = in.at("leading") ? "ltrim" : in.at("trailing") ? "rtrim" : "btrim";
    }
    List<Expression> arguments = switch (name) {
      case "extract" -> extract();
      case "normalize" -> normalize();
      case "overlay" -> overlay();
      case "position" -> position();
      case "substring" -> substring();
      default -> trim();
    };
    in.expect(")");
    return Expression.Call.plain(name, arguments, position);
  }
  /** Whether what follows IS [NOT] is a test of JSON or of a normal form. */
  boolean atTest() {
    return in.at("json") || in.at("normalized") || in.atOneOf(NORMAL_FORMS);
  }

  Expression test(Expression operand) {
    int position = in.position();
    if (!in.accept("json")) {
      Expression form =
          new Expression.Text(in.at("normalized") ? "nfc" : in.take().value());
      in.expect("normalized");
      return Expression.Call.plain("is_normalized", List.of(operand, form), position);
    }
    Expression kind = new Expression.Text(in.atOneOf(JSON_KINDS) ? in.take().value() : "value");
    boolean unique = in.accept("with", "unique");
    if (unique || in.accept("without", "unique")) {
      in.accept("keys");
    }
    Expression test = Expression.Call.plain(
        "belfry_is_json", List.of(operand, kind, new Expression.Truth(unique)), position);
    // A column that is just a call would be named after the function.
    return Expression.Compound.of(Expression.Form.AND, test, new Expression.Truth(true));
  }
  /** Two periods, of which the second comes next. */
  Expression overlaps(List<Expression> first) {
    int position = in.position();
    in.expect("overlaps");
    in.accept("row");
    List<Expression> second = in.parenthesized(expressions::expression);
    if (first.size() != 2 || second.size() != 2) {
      throw in.failure(SqlError.SYNTAX, "each side of OVERLAPS has two values");
    }
    return Expression.Call.plain(
        "overlaps", List.of(first.get(0), first.get(1), second.get(0), second.get(1)), position);
  }

  private Expression presentTime(String name, String type, int position) {
    Expression call = Expression.Call.plain(name, List.of(), position);
    if (!in.accept("(")) {
      return call;
    }
    List<String> precision = List.of(Integer.toString(in.integer()));
    in.expect(")");
    return new Expression.Cast(call, new TypeName(type, precision, false, position));
  }

  private List<Expression> extract() {
    Expression field =
        new Expression.Text(in.at(Token.Kind.STRING) ? in.take().value() : in.name());
    return List.of(field, after("from"));
  }

  private List<Expression> normalize() {
    Expression text = expressions.expression();
    if (!in.accept(",")) {
      return List.of(text);
    }
    if (!in.atOneOf(NORMAL_FORMS)) {
      throw in.unexpected();
    }
    return List.of(text, new Expression.Text(in.take().value()));
  }

  private List<Expression> overlay() {
    List<Expression> arguments = new ArrayList<>(in.commaList(expressions::expression));
    if (arguments.size() == 1) {
      arguments.addAll(List.of(after("placing"), after("from")));
      if (in.at("for")) {
        arguments.add(after("for"));
      }
    }
    return arguments;
  }

  private List<Expression> position() {
    Expression sought = expressions.simpleExpression();
    in.expect("in");
    return List.of(expressions.simpleExpression(), sought);
  }

  private List<Expression> substring() {
    List<Expression> arguments = in.commaList(expressions::expression);
    if (arguments.size() > 1 || in.at(")")) {
      return arguments;
    }
    Expression text = arguments.get(0);
    if (in.at("similar")) {
      return List.of(text, after("similar"), after("escape"));
    }
    if (in.at("from")) {
      Expression start = after("from");
      return in.at("for") ? List.of(text, start, after("for")) : List.of(text, start);
    }
    TypeName integer = new TypeName("int4", List.of(), false, in.position());
    Expression count = after("for");
    return in.at("from")
        ? List.of(text, after("from"), count)
        : List.of(text, new Expression.Digits("1"), new Expression.Cast(count, integer));
  }
  /** The characters to trim are written first, and are the last argument. */
  private List<Expression> trim() {
    if (in.atOneOf(SIDES)) {
      in.take();
    }
    List<Expression> before = in.at("from") ? List.of() : in.commaList(expressions::expression);
    List<Expression> arguments = new ArrayList<>();
    if (before.size() <= 1 && in.accept("from")) {
      arguments.addAll(in.commaList(expressions::expression));
    }
    arguments.addAll(before);
    return arguments;
  }

  private Expression after(String keyword) {
    in.expect(keyword);
    return expressions.expression();
  }
}
