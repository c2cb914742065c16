package dev.belfry.sql.patterns;

import static dev.belfry.sql.spi.error.SqlError.quote;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The text of a regular expression, and how far it has been read. */
final class PatternText {
  private static final String LETTERS = "abBefnrtv";
  private static final String MEANINGS = "\7\b\\\33\f\n\r\t\13";

  private final String text;
  int at;

  PatternText(String text) {
    this.text = text;
  }

  boolean atEnd() {
    return at == text.length();
  }

  boolean isAt(String wanted) {
    return text.startsWith(wanted, at);
  }

  boolean accept(String wanted) {
    boolean found = isAt(wanted);
    at += found ? wanted.length() : 0;
    return found;
  }
  /** Zero beyond the end. */
  char peek(int ahead) {
    return at + ahead < text.length() ? text.charAt(at + ahead) : 0;
  }

  boolean isDigit(int ahead) {
    return peek(ahead) >= '0' && peek(ahead) <= '9';
  }

  int next() {
    if (atEnd()) {
      throw RegexParser.invalid("it ends too early");
    }
    int point = text.codePointAt(at);
    at += Character.charCount(point);
    return point;
  }

  String upTo(String end) {
    int found = text.indexOf(end, at);
    if (found < 0) {
      throw RegexParser.invalid(quote(end) + " is missing");
    }
    String between = text.substring(at, found);
    at = found + end.length();
    return between;
  }
  /** A value that is too large for any use comes out just beyond the code points. */
  int number(int radix, int minDigits, int maxDigits) {
    int value = 0;
    int count = 0;
    for (; count < maxDigits && peek(0) <= 'f' && Character.digit(peek(0), radix) >= 0; count++) {
      value =
          Math.min(value * radix + Character.digit(next(), radix), Character.MAX_CODE_POINT + 1);
    }
    if (count < minDigits) {
      throw RegexParser.invalid("an escape lacks digits");
    }
    return value;
  }
  /** After a backslash: the class that {@code \d} and its like stand for, if one comes next. */
  @Nullable
  CharSet classEscape() {
    int kind = "dswDSW".indexOf(peek(0));
    if (kind < 0) {
      return null;
    }
    at++;
    CharSet set = CharSet.named(List.of("digit", "space", "word").get(kind % 3));
    return kind < 3 ? set : set.invert();
  }
  /** After a backslash: the one character that the escape stands for. */
  int characterEscape() {
    if (isDigit(0)) {
      return number(8, 1, peek(0) > '3' ? 2 : 3);
    }
    int letter = next();
    if (LETTERS.indexOf(letter) >= 0) {
      return MEANINGS.charAt(LETTERS.indexOf(letter));
    }
    return switch (letter) {
      case 'c' -> next() & 0x1f;
      case 'u' -> number(16, 4, 4);
      case 'U' -> number(16, 8, 8);
      case 'x' -> number(16, 1, 255);
      default -> {
        if (letter <= 'z' && Character.isLetter(letter)) {
          throw RegexParser.invalid("there is no escape \\" + (char) letter + " in this place");
        }
        yield letter;
      }
    };
  }
}
