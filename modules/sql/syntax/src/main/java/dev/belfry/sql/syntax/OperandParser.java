package dev.belfry.sql.syntax;

import com.google.common.base.Ascii;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.Expression.Compound;
import dev.belfry.sql.syntax.Expression.Form;
import dev.belfry.sql.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Parses the expressions that have no operator of their own. */
final class OperandParser {
  private static final int MAX_PARAMETERS = 65_535;
  private static final Set<String> CONDITIONALS =
      TokenStream.words("coalesce nullif greatest least grouping");

  private final Grammar grammar;
  private final TokenStream in;
  private final StandardSyntax standard;

  OperandParser(Grammar grammar) {
    this.grammar = grammar;
    this.in = grammar.in;
    this.standard = new StandardSyntax(in, grammar.expressions);
  }

  Expression operand() {
    return switch (in.peek().kind()) {
      case NUMBER -> new Expression.Digits(in.take().value());
      case STRING -> new Expression.Text(in.take().value());
      case BITS -> new Expression.Bits(in.take().value());
      case PARAMETER -> new SelectorParser(grammar).after(parameter());
      case WORD, QUOTED_NAME -> worded();
      case SYMBOL, END -> {
        List<Expression> items = list();
        yield items.size() == 1 ? new SelectorParser(grammar).after(items.get(0)) : row(items);
      }
    };
  }

  private Expression row(List<Expression> items) {
    return in.at("overlaps") ? standard.overlaps(items) : new Compound(Form.ROW, items);
  }

  private Expression parameter() {
    String digits = in.peek().value();
    int number = digits.length() > 5 ? 0 : Integer.parseInt(digits);
    if (number < 1 || number > MAX_PARAMETERS) {
      throw in.failure(SqlError.UNKNOWN_PARAMETER, "parameters go from $1 to $" + MAX_PARAMETERS);
    }
    in.take();
    return new Expression.Parameter(number);
  }

  private Expression worded() {
    if (in.accept("null")) {
      return new Expression.Text(null);
    }
    if (in.at("true") || in.at("false")) {
      return new Expression.Truth(in.take().is("true"));
    }
    if (in.accept("case")) {
      return caseExpression();
    }
    if (in.at("exists", "(") && in.accept("exists")) {
      return new Expression.Exists(grammar.enclosed(grammar.queries::query));
    }
    if (in.accept("array")) {
      return array();
    }
    if (in.accept("cast", "(")) {
      Expression operand = grammar.expressions.nested();
      in.expect("as");
      TypeName type = new TypeParser(in).type();
      in.expect(")");
      return new Expression.Cast(operand, type);
    }
    in.refuse(Set.of("system_user"), "");
    if (standard.atCall()) {
      return standard.call();
    }
    if (in.atOneOf(CONDITIONALS) && in.peek(1).is("(")) {
      return conditional(Form.valueOf(Ascii.toUpperCase(in.take().value())));
    }
    if (in.at("row", "(")) {
      in.take();
      return row(in.accept("(", ")") ? List.of() : arguments());
    }
    if (in.atOneOf(Names.BARE_CALLS)) {
      int position = in.position();
      String function = in.take().value();
      in.accept("(", ")");
      return Expression.Call.plain(function, List.of(), position);
    }
    return atTypedLiteral() ? typedLiteral() : nameOrCall();
  }

  private Expression conditional(Form form) {
    List<Expression> values = arguments();
    if (form == Form.NULLIF && values.size() != 2) {
      throw in.failure(SqlError.SYNTAX, "NULLIF takes two values");
    }
    return new Compound(form, values);
  }

  private boolean atTypedLiteral() {
    int end = in.peek(1).is("varying") || in.at("double", "precision")
        ? 2
        : in.peek(1).is(".") ? 3 : 1;
    if (in.peek(end).is("(") && in.peek(end + 1).kind() == Kind.NUMBER) {
      end += in.peek(end + 2).is(",") ? 4 : 2;
      if (!in.peek(end++).is(")")) {
        return false;
      }
    }
    boolean zoneFollows = (in.at("time") || in.at("timestamp"))
        && (in.peek(end).is("with") || in.peek(end).is("without"))
        && in.peek(end + 1).is("time");
    return in.atName() && (zoneFollows || in.peek(end).kind() == Kind.STRING);
  }

  /** An interval's fields come after its text. */
  private Expression typedLiteral() {
    boolean fieldsFollow = in.at("interval") && in.peek(1).kind() == Kind.STRING;
    TypeName type = new TypeParser(in).type();
    Expression text = new Expression.Text(in.expect(Kind.STRING));
    return new Expression.Cast(
        text,
        fieldsFollow
            ? new TypeName(type.name(), new TypeParser(in).intervalFields(), false, type.position())
            : type);
  }

  private Expression nameOrCall() {
    int position = in.position();
    if (in.peek(1).is(".") && in.peek(3).is("(")) {
      return new CallParser(grammar).call(QualifiedName.read(in), position);
    }
    if (in.peek(1).is("(")) {
      String function = in.at("left") || in.at("right") ? in.label() : in.name();
      return new CallParser(grammar).call(new QualifiedName(null, function), position);
    }
    String first = in.name();
    if (!in.accept(".")) {
      return subscripted(new Expression.Name(null, first, position));
    }
    if (in.peek(1).is(".")) { // A table that is named with its schema, and perhaps its database.
      List<String> table = new ArrayList<>(List.of(first));
      while (in.peek(1).is(".") && table.size() < 3) {
        table.add(in.label());
        in.take();
      }
      first = String.join(".", table.subList(table.size() - 2, table.size()));
    }
    return in.accept("*")
        ? new Expression.Star(first)
        : subscripted(new Expression.Name(first, in.label(), position));
  }

  private Expression subscripted(Expression.Name column) {
    return in.at("[") ? new SelectorParser(grammar).after(column) : column;
  }

  private Expression caseExpression() {
    List<Expression> parts = new ArrayList<>();
    Form form = in.at("when") ? Form.CASE : Form.CASE_OF;
    if (form == Form.CASE_OF) {
      parts.add(grammar.expressions.nested());
    }
    do {
      in.expect("when");
      parts.add(grammar.expressions.nested());
      in.expect("then");
      parts.add(grammar.expressions.nested());
    } while (in.at("when"));
    parts.add(in.accept("else") ? grammar.expressions.nested() : new Expression.Text(null));
    in.expect("end");
    return new Compound(form, parts);
  }

  private Expression array() {
    if (in.at("(")) {
      return new Expression.ArrayOfQuery(grammar.enclosed(grammar.queries::query));
    }
    return brackets();
  }

  private Expression brackets() {
    in.expect("[");
    grammar.descend();
    boolean nests = in.at("[");
    List<Expression> items = in.at("]")
        ? List.of()
        : in.commaList(() -> nests ? brackets() : grammar.expressions.nested());
    grammar.ascend();
    in.expect("]");
    return new Compound(Form.ARRAY, items);
  }

  private List<Expression> arguments() {
    return in.parenthesized(this::item);
  }

  /** A row that is assigned may have DEFAULT. The binder refuses it anywhere else. */
  private Expression item() {
    return in.accept("default") ? new Expression.Default() : grammar.expressions.nested();
  }

  /**
   * Values in parentheses, or a subquery as the only one. In {@code ((SELECT 1) UNION SELECT 2)},
   * only the UNION shows that the first parenthesis began a query.
   */
  List<Expression> list() {
    int position = in.position();
    in.expect("(");
    List<Expression> items = grammar.queries.atStart()
        ? List.of(new Expression.Subquery(grammar.queries.query(), position))
        : in.commaList(this::item);
    if (items.size() == 1
        && items.get(0) instanceof Expression.Subquery first
        && grammar.queries.atContinuation()) {
      items = List.of(new Expression.Subquery(grammar.queries.continuing(first.query()), position));
    }
    in.expect(")");
    return items;
  }
}
