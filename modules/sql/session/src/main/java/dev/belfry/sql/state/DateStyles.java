package dev.belfry.sql.state;

import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.belfry.sql.spi.error.SqlError;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads the setting DateStyle, whose two halves can be set apart. */
final class DateStyles {
  private DateStyles() {}
  /** The setting as it is shown after these words have changed it. */
  static String merge(String before, String words) {
    Set<String> styles = new HashSet<>();
    Set<String> orders = new HashSet<>();
    for (String word :
        Splitter.on(',').trimResults().omitEmptyStrings().split(Ascii.toUpperCase(words))) {
      switch (word) {
        case "ISO", "SQL" -> styles.add(word);
        case "POSTGRES" -> styles.add("Postgres");
        case "GERMAN" -> styles.add("German");
        case "YMD" -> orders.add(word);
        case "DMY", "EURO", "EUROPEAN" -> orders.add("DMY");
        case "MDY", "US", "NONEURO", "NONEUROPEAN" -> orders.add("MDY");
        default -> throw SqlError.BAD_PARAMETER.because("DateStyle has no word " + quote(word));
      }
    }
    if (styles.size() > 1 || orders.size() > 1) {
      throw SqlError.BAD_PARAMETER.because("the words of DateStyle " + quote(words) + " conflict");
    }
    List<String> old = Splitter.on(", ").splitToList(before);
    return Iterables.getFirst(styles, old.get(0)) + ", "
        + Iterables.getFirst(orders, styles.contains("German") ? "DMY" : old.get(1));
  }
}
