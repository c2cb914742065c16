package dev.belfry.sql.spi.type;

import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A piece of the text of a date or time, in lower case. */
record TimeToken(Kind kind, String text) {
  /** No valid text is longer, unless it is padded. */
  private static final int MAX_CHARS = 256;

  /** The shapes of pieces, in the order in which they are tried. */
  enum Kind {
    CLOCK("\\d++:[\\d:.]*+"),
    /** A date with separators, a packed time with an offset, or the name of a zone. */
    COMPOUND("\\d++(?<first>[-/.])\\d++\\k<first>(?:\\d|\\k<first>)*+|\\d++[-/]\\d++"
        + "|\\d++(?<second>[-/.])(?!\\d)(?:[a-z\\d]|\\k<second>)*+"
        + "|(?!(?:t|j|jd|julian|am|pm|ad|bc|at|on|dst|epoch|infinity|now|today|tomorrow|yesterday|"
        + MonthNames.PATTERN + "|" + MonthNames.WEEKDAYS + ")[+\\d])"
        + "[a-z]++[-/.+\\d][-+/_.:a-z\\d]*+"),
    NUMBER("\\d*+\\.\\d*+|\\d++"),
    OFFSET("[-+]\\s*+\\d[-\\d:.]*+"),
    WORD("(?:[-+]\\s*+)?[a-z]++");

    @SuppressWarnings("ImmutableEnumChecker") // a pattern never changes
    private final Pattern pattern;

    Kind(String pattern) {
      this.pattern = Pattern.compile(pattern);
    }
  }

  /** Empty if the text has anything but such pieces, spaces and punctuation. */
  static List<TimeToken> split(String written) {
    if (written.length() > MAX_CHARS) {
      return List.of();
    }
    String text = Ascii.toLowerCase(written);
    List<TimeToken> tokens = new ArrayList<>();
    for (int at = 0; at < text.length(); ) {
      char next = text.charAt(at);
      if (StoredType.SPACES.matches(next) || "!\"#$%&'()*,/:;<=>?@[\\]^_`{|}~".indexOf(next) >= 0) {
        at++;
        continue;
      }
      TimeToken token = startingAt(text, at);
      if (token == null) {
        return List.of();
      }
      at += token.text.length();
      tokens.add(new TimeToken(token.kind, StoredType.SPACES.removeFrom(token.text)));
    }
    return tokens;
  }

  private static @Nullable TimeToken startingAt(String text, int at) {
    for (Kind kind : Kind.values()) {
      Matcher piece = kind.pattern.matcher(text).region(at, text.length());
      if (piece.lookingAt()) {
        return new TimeToken(kind, piece.group());
      }
    }
    return null;
  }
}
