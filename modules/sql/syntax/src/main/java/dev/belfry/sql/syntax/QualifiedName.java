package dev.belfry.sql.syntax;

import dev.belfry.sql.spi.error.SqlError;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An object's name, with its schema if one is written.
 *
 * @param schema if the database is written too, its name and U+0000 come first
 */
public record QualifiedName(@Nullable String schema, String name) {
  /** A name that is all of a text, in which reserved words need no quotes. */
  public static QualifiedName parse(String text) {
    TokenStream in = new TokenStream(text, bytes -> {});
    List<String> parts = following(in.label(), in);
    in.expect(Token.Kind.END);
    return of(parts);
  }

  /** The name of one, two or three parts. */
  public static QualifiedName of(List<String> parts) {
    int last = parts.size() - 1;
    if (last > 2) {
      throw SqlError.SYNTAX.because("the name " + String.join(".", parts) + " has too many parts");
    }
    return new QualifiedName(
        last == 0 ? null : String.join("\0", parts.subList(0, last)), parts.get(last));
  }

  static QualifiedName read(TokenStream in) {
    return of(parts(in));
  }

  static List<String> parts(TokenStream in) {
    return following(in.name(), in);
  }

  private static List<String> following(String first, TokenStream in) {
    List<String> parts = new ArrayList<>(List.of(first));
    while (in.accept(".")) {
      parts.add(in.label());
    }
    return parts;
  }

  @Override
  public String toString() {
    return schema == null ? name : schema.replace('\0', '.') + "." + name;
  }
}
