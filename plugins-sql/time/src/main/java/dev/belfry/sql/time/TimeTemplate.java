package dev.belfry.sql.time;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import dev.belfry.sql.spi.error.SqlError;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The template of {@code to_char} and {@code to_timestamp} for dates and times, taken apart. */
record TimeTemplate(List<Item> items) {
  /** A result can be ten times as long as its template. */
  private static final int MAX_CHARS = 65_536;

  /** A field. Where one's spelling begins with another's, the longer comes first. */
  enum Field {
    ERA_WITH_POINTS("A.D.", "B.C."),
    MERIDIEM_WITH_POINTS("A.M.", "P.M."),
    ERA("AD", "BC"),
    MERIDIEM("AM", "PM"),
    CC,
    DAY("DAY", "Day"),
    DDD,
    DD,
    DY("DY", "Dy"),
    D,
    FF1,
    FF2,
    FF3,
    FF4,
    FF5,
    FF6,
    FX,
    HH24,
    HH12("HH12", "HH"),
    IDDD,
    ID,
    IW,
    IYYY,
    IYY,
    IY,
    I,
    J,
    MI,
    MM,
    MONTH("MONTH", "Month"),
    MON("MON", "Mon"),
    MS,
    OF,
    Q,
    RM,
    SSSS("SSSSS", "SSSS"),
    SS,
    TZH,
    TZM,
    TZ,
    US,
    WW,
    W,
    Y_YYY("Y,YYY"),
    YYYY,
    YYY,
    YY,
    Y;

    private final ImmutableList<String> spellings;

    Field(String... given) {
      List<String> upper = given.length == 0 ? List.of(name()) : List.of(given);
      spellings = Stream.concat(upper.stream(), upper.stream().map(Ascii::toLowerCase))
          .distinct()
          .collect(ImmutableList.toImmutableList());
    }

    boolean isNumber() {
      return switch (this) {
        case ERA_WITH_POINTS,
            MERIDIEM_WITH_POINTS,
            ERA,
            MERIDIEM,
            DAY,
            DY,
            FX,
            MONTH,
            MON,
            OF,
            RM,
            TZH,
            TZ -> false;
        default -> true;
      };
    }
  }

  /**
   * A field as it was spelled, or without one a character that stands for itself.
   *
   * @param trimmed whether FM, or for a name TM, asks for no padding
   * @param ordinal TH or th if that follows, and otherwise empty
   */
  record Item(
      @Nullable Field field, String text, boolean quoted, boolean trimmed, String ordinal) {}

  static TimeTemplate of(String template) {
    if (template.length() > MAX_CHARS) {
      throw SqlError.LIMIT_EXCEEDED.because("a template has at most " + MAX_CHARS + " characters");
    }
    List<Item> items = new ArrayList<>();
    boolean quoted = false;
    for (int at = 0; at < template.length(); ) {
      String prefix = quoted ? "" : oneOf(template, at, List.of("FM", "fm", "TM", "tm"));
      at += prefix.length();
      int end = quoted ? at : readField(template, at, prefix, items);
      if (end > at || at == template.length()) {
        at = end;
      } else if (template.charAt(at) == '"') {
        quoted = !quoted;
        at++;
      } else {
        boolean escapes = template.charAt(at) == '\\'
            && at + 1 < template.length()
            && (quoted || template.charAt(at + 1) == '"');
        String character = Character.toString(template.codePointAt(escapes ? ++at : at));
        items.add(new Item(null, character, quoted, false, ""));
        at += character.length();
      }
    }
    return new TimeTemplate(items);
  }
  /** Returns where it ends, which is where it would start if there is none. */
  private static int readField(String template, int at, String prefix, List<Item> items) {
    for (Field field : Field.values()) {
      String spelled = oneOf(template, at, field.spellings);
      if (!spelled.isEmpty()) {
        String suffix = oneOf(template, at + spelled.length(), List.of("TH", "th", "SP"));
        boolean trimmed =
            Ascii.equalsIgnoreCase(prefix, "FM") || (!prefix.isEmpty() && !field.isNumber());
        items.add(new Item(field, spelled, false, trimmed, suffix.equals("SP") ? "" : suffix));
        return at + spelled.length() + suffix.length();
      }
    }
    return at;
  }

  private static String oneOf(String template, int at, List<String> words) {
    for (String word : words) {
      if (template.startsWith(word, at)) {
        return word;
      }
    }
    return "";
  }
}
