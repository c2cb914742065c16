package dev.belfry.sql.syntax;

import com.google.common.primitives.Longs;
import dev.belfry.api.BelfryException;
import dev.belfry.sql.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The text of a small query or write, with parameters in place of its values. Texts that differ
 * only in those have equal templates.
 *
 * @param values each an {@code Integer}, a {@code Long}, or the text of a string literal
 */
public record Shape(String template, List<Object> values) {
  private static final int MAX_CHARS = 2048;
  private static final int MAX_DIGITS = 18;
  private static final Set<String> COMMANDS = Set.of("select", "insert", "update", "delete");
  private static final Set<String> COMPARISONS = Set.of("=", "<>", "<", "<=", ">", ">=");
  private static final Set<String> SIGNS = Set.of("+", "-");

  /** Null for other texts, and for one that has parameters or a fault. */
  public static @Nullable Shape of(String text) {
    try {
      return text.length() > MAX_CHARS ? null : read(text);
    } catch (BelfryException leftToTheParser) {
      return null;
    }
  }

  /**
   * Whether a valid text has a string literal, whose meaning may depend on settings or the time.
   */
  public static boolean hasString(String text) {
    Lexer lexer = new Lexer(text);
    Token token = lexer.next();
    while (token.kind() != Kind.END && token.kind() != Kind.STRING) {
      token = lexer.next();
    }
    return token.kind() == Kind.STRING;
  }

  /**
   * Whether the parsed template means what the text does. It does not if a value stood for a
   * column's position, gave a result its type, or would have failed before any row was read.
   */
  public boolean isFaithful(Statement parsed) {
    int found = -1;
    if (parsed instanceof Statement.Select select
        && select.query().body() instanceof Query.Select body) {
      found = inCondition(body.where());
    } else if (parsed instanceof Statement.Insert insert
        && insert.rows().body() instanceof Query.Values given) {
      found =
          given.rows().stream().flatMap(List::stream).mapToInt(Shape::inValue).sum();
    } else if (parsed instanceof Statement.Update update) {
      found = inCondition(update.where())
          + update.assignments().stream()
              .mapToInt(one -> beside(SIGNS, one.value()))
              .sum();
    } else if (parsed instanceof Statement.Delete delete) {
      found = inCondition(delete.where());
    }
    return found == values.size();
  }

  private static @Nullable Shape read(String text) {
    Lexer lexer = new Lexer(text);
    Token before = lexer.next();
    if (before.kind() != Kind.WORD || !COMMANDS.contains(before.value())) {
      return null;
    }
    StringBuilder template = new StringBuilder(text.length());
    List<Object> values = new ArrayList<>();
    int copied = 0;
    for (Token token = lexer.next();
        token.kind() != Kind.END;
        before = token, token = lexer.next()) {
      if (token.kind() == Kind.PARAMETER) {
        return null;
      } else if (token.kind() == Kind.STRING
          || (token.kind() == Kind.NUMBER && before.kind() == Kind.SYMBOL)) {
        Object value = token.kind() == Kind.STRING ? token.value() : integer(token.value());
        if (value == null) {
          return null;
        }
        values.add(value);
        template
            .append(text, copied, token.start())
            .append(" $")
            .append(values.size())
            .append(' ');
        copied = token.end();
      }
    }
    return new Shape(template.append(text, copied, text.length()).toString(), values);
  }

  /** Null for other numbers, and for the one whose type depends on its sign. */
  private static @Nullable Object integer(String digits) {
    Long value = digits.length() > MAX_DIGITS ? null : Longs.tryParse(digits);
    if (value == null || -value == Integer.MIN_VALUE) {
      return null;
    }
    return value <= Integer.MAX_VALUE ? (Object) value.intValue() : value;
  }

  // Each of these counts the parameters in harmless places.

  private static int inCondition(@Nullable Expression condition) {
    return condition instanceof Expression.Compound all && all.form() == Expression.Form.AND
        ? all.parts().stream().mapToInt(Shape::inCondition).sum()
        : beside(COMPARISONS, condition);
  }

  private static int beside(Set<String> operators, @Nullable Expression expression) {
    return expression instanceof Expression.Operation operation
            && operators.contains(operation.operator())
            && operation.parts().size() == 2
            && operation.parts().get(0) instanceof Expression.Name
        ? inValue(operation.parts().get(1))
        : 0;
  }

  private static int inValue(Expression value) {
    Expression unsigned = value instanceof Expression.Operation sign
            && sign.operator().equals("-")
            && sign.parts().size() == 1
        ? sign.parts().get(0)
        : value;
    return unsigned instanceof Expression.Parameter ? 1 : 0;
  }
}
