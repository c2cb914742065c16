package dev.belfry.sql.syntax;

import org.jspecify.annotations.Nullable;

/** An object's name, with its schema if one is written. */
public record QualifiedName(@Nullable String schema, String name) {
  /** A name that is all of a text, in which reserved words need no quotes. */
  public static QualifiedName parse(String text) {
    TokenStream in = new TokenStream(text, bytes -> {});
    String first = in.label();
    QualifiedName name =
        in.accept(".") ? new QualifiedName(first, in.label()) : new QualifiedName(null, first);
    in.expect(Token.Kind.END);
    return name;
  }

  static QualifiedName read(TokenStream in) {
    String first = in.name();
    return in.accept(".") ? new QualifiedName(first, in.label()) : new QualifiedName(null, first);
  }
}
