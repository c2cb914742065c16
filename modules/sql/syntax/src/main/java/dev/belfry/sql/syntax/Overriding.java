package dev.belfry.sql.syntax;

/** Whose values for identity columns an INSERT sets aside. */
public enum Overriding {
  NOTHING,
  SYSTEM_VALUE,
  USER_VALUE;

  static Overriding read(TokenStream in) {
    if (in.accept("overriding", "system", "value")) {
      return SYSTEM_VALUE;
    }
    return in.accept("overriding", "user", "value") ? USER_VALUE : NOTHING;
  }
}
