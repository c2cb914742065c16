package dev.belfry.sql.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A type as it is written.
 *
 * @param schema null if none is written
 * @param name its name in the catalog, such as {@code float8} for {@code double precision}
 * @param modifiers what it has in parentheses, after an interval's fields such as {@code day to
 *     hour}
 * @param position where it stands in the text, in characters from 1
 */
public record TypeName(
    @Nullable String schema, String name, List<String> modifiers, boolean isArray, int position) {
  public TypeName(String name, List<String> modifiers, boolean isArray, int position) {
    this(null, name, modifiers, isArray, position);
  }
  /** A type that is all of a text. */
  public static TypeName parse(String text) {
    TokenStream in = new TokenStream(text, bytes -> {});
    TypeName type = new TypeParser(in).type();
    in.expect(Token.Kind.END);
    return type;
  }

  /** Types in parentheses, perhaps none, that are all of a text. */
  public static List<TypeName> parseList(String text) {
    TokenStream in = new TokenStream(text, bytes -> {});
    List<TypeName> types =
        in.accept("(", ")") ? List.of() : in.parenthesized(new TypeParser(in)::type);
    in.expect(Token.Kind.END);
    return types;
  }
}
