package dev.belfry.sql.patterns;

import dev.belfry.sql.spi.error.SqlError;
import java.util.Optional;

/**
 * How an expression is read: what its flags, or the letters in a leading {@code (?...)}, ask for.
 */
record Options(
    Syntax syntax,
    boolean anyCase,
    boolean expanded,
    boolean dotStopsAtNewline,
    boolean anchorsAtNewline) {
  static final Options DEFAULT = new Options(Syntax.ADVANCED, false, false, false, false);

  /** Which characters are special. */
  enum Syntax {
    ADVANCED,
    EXTENDED,
    LITERAL
  }

  /** Empty if the letter is no option. */
  Optional<Options> with(char letter) {
    return Optional.ofNullable(
        switch (letter) {
          case 'b' ->
            throw SqlError.NOT_SUPPORTED.because(
                "POSIX's basic regular expressions are not supported");
          case 'e', 'q' ->
            new Options(
                letter == 'e' ? Syntax.EXTENDED : Syntax.LITERAL,
                anyCase,
                expanded,
                dotStopsAtNewline,
                anchorsAtNewline);
          case 'c', 'i' ->
            new Options(syntax, letter == 'i', expanded, dotStopsAtNewline, anchorsAtNewline);
          case 't', 'x' ->
            new Options(syntax, anyCase, letter == 'x', dotStopsAtNewline, anchorsAtNewline);
          case 'm', 'n', 'p', 's', 'w' ->
            new Options(
                syntax,
                anyCase,
                expanded,
                letter != 's' && letter != 'w',
                letter != 's' && letter != 'p');
          default -> null;
        });
  }
}
