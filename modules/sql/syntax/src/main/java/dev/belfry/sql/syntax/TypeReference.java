package dev.belfry.sql.syntax;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The type of a parameter, a result or a variable, which may be that of a column.
 *
 * @param type with a column, the name of its table
 */
public record TypeReference(TypeName type, @Nullable String column, boolean isArray) {
  /** One that is all of a text. */
  public static TypeReference parse(String text) {
    TokenStream in = new TokenStream(text, bytes -> {});
    TypeReference type = read(in);
    in.expect(Token.Kind.END);
    return type;
  }

  static TypeReference read(TokenStream in) {
    int parts = 1;
    while (parts < 3 && in.peek(2 * parts - 1).is(".")) {
      parts++;
    }
    if (!in.peek(2 * parts - 1).is("%")) {
      return new TypeReference(new TypeParser(in).type(), null, false);
    }
    int position = in.position();
    List<String> names = new ArrayList<>();
    do {
      names.add(in.label());
    } while (in.accept("."));
    String column = null;
    if (parts == 1 || !in.accept("%", "type")) {
      in.expect("%", "rowtype");
    } else {
      column = names.remove(--parts);
    }
    TypeName table = new TypeName(
        parts > 1 ? names.get(parts - 2) : null, names.get(parts - 1), List.of(), false, position);
    return new TypeReference(table, column, new TypeParser(in).arraySuffix());
  }
}
