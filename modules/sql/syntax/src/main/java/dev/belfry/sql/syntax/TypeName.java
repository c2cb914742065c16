package dev.belfry.sql.syntax;

import java.util.List;

/**
 * A type as it is written.
 *
 * @param name its name in the catalog, such as {@code float8} for {@code double precision}
 * @param modifiers what it has in parentheses, after an interval's fields such as {@code day to
 *     hour}
 * @param position where it stands in the text, in characters from 1
 */
public record TypeName(String name, List<String> modifiers, boolean isArray, int position) {
  /** A type that is all of a text. */
  public static TypeName parse(String text) {
    TokenStream in = new TokenStream(text, bytes -> {});
    TypeName type = new TypeParser(in).type();
    in.expect(Token.Kind.END);
    return type;
  }
}
