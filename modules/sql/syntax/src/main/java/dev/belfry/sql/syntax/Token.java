package dev.belfry.sql.syntax;

/**
 * One token, from {@code start} to {@code end} of the text.
 *
 * @param value a word in lower case, a name or string without its quotes, or the text itself
 */
record Token(Kind kind, String value, int start, int end) {
  enum Kind {
    WORD,
    QUOTED_NAME,
    STRING,
    /** Its value starts with the letter that gives its radix. */
    BITS,
    NUMBER,
    PARAMETER,
    SYMBOL,
    END
  }

  /** Whether this is that keyword or symbol. */
  boolean is(String spelling) {
    return (kind == Kind.WORD || kind == Kind.SYMBOL) && value.equals(spelling);
  }
}
