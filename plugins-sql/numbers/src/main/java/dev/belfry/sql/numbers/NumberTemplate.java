package dev.belfry.sql.numbers;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import dev.belfry.sql.spi.error.SqlError;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The template of {@code to_char} and {@code to_number}, taken apart. Never changed once it is
 * read.
 */
final class NumberTemplate {
  private static final int MAX_CHARS = 16_384;

  /**
   * What a template is made of. Where one's spelling begins with another's, the longer comes first.
   */
  enum Symbol {
    NINE("9"),
    ZERO("0"),
    POINT(".", "D"),
    GROUP(",", "G"),
    BLANK("B", "C", "SP"),
    EXPONENT("EEEE"),
    TRIM("FM"),
    CURRENCY("L"),
    MINUS("MI"),
    PLUS("PL"),
    BRACKETS("PR"),
    ROMAN("RN"),
    SIGN("SG"),
    ANCHORED_SIGN("S"),
    ORDINAL("TH"),
    SHIFT("V"),
    LITERAL;

    private final ImmutableList<String> spellings;

    Symbol(String... spellings) {
      this.spellings = ImmutableList.copyOf(spellings);
    }
    /** Whether it takes one character of the number's plain text. */
    boolean isPlace() {
      return this == NINE || this == ZERO || this == POINT;
    }
  }

  record Item(Symbol symbol, String text) {
    boolean isLowerCase() {
      return Ascii.isLowerCase(text.charAt(0));
    }
  }

  final List<Item> items = new ArrayList<>();

  // The places before the point, after it, and after a V.
  int whole;
  int fraction;
  int shift;

  /** The first place before the point that shows a zero, from 0; -1 if none does. */
  int firstZero = -1;

  /** How many digits there are up to and with the last that shows a zero. */
  int throughLastZero;

  private final Set<Symbol> present = EnumSet.noneOf(Symbol.class);

  /** How many places come before an S that is before the point; otherwise -1. */
  private int placesBeforeSign = -1;

  NumberTemplate(String template) {
    if (template.length() > MAX_CHARS) {
      throw SqlError.LIMIT_EXCEEDED.because("a template has at most " + MAX_CHARS + " characters");
    }
    boolean quoted = false;
    for (int at = 0; at < template.length(); ) {
      Item item = quoted ? null : symbolAt(template, at);
      if (item != null) {
        add(item);
        at += item.text().length();
      } else if (template.charAt(at) == '"') {
        quoted = !quoted;
        at++;
      } else {
        boolean escapes = template.charAt(at) == '\\'
            && at + 1 < template.length()
            && (quoted || template.charAt(at + 1) == '"');
        String character = Character.toString(template.codePointAt(escapes ? ++at : at));
        items.add(new Item(Symbol.LITERAL, character));
        at += character.length();
      }
    }
    checkCombinations();
  }

  boolean has(Symbol symbol) {
    return present.contains(symbol);
  }

  boolean signLeads() {
    return placesBeforeSign >= 0 && placesBeforeSign < whole + shift;
  }

  private static @Nullable Item symbolAt(String template, int at) {
    for (Symbol symbol : Symbol.values()) {
      for (String upper : symbol.spellings) {
        if (template.startsWith(upper, at) || template.startsWith(Ascii.toLowerCase(upper), at)) {
          return new Item(symbol, template.substring(at, at + upper.length()));
        }
      }
    }
    return null;
  }

  private void add(Item item) {
    Symbol symbol = item.symbol();
    require(!has(Symbol.EXPONENT), "EEEE comes last");
    require(
        !has(symbol)
            || !Set.of(Symbol.POINT, Symbol.ANCHORED_SIGN, Symbol.ROMAN).contains(symbol),
        item.text() + " comes only once");
    if (symbol == Symbol.NINE || symbol == Symbol.ZERO) {
      require(!has(Symbol.BRACKETS), "PR comes after the digits");
      if (symbol == Symbol.ZERO && firstZero < 0 && !has(Symbol.POINT)) {
        firstZero = whole;
      }
      if (symbol == Symbol.NINE && has(Symbol.SHIFT)) {
        shift++;
      } else if (has(Symbol.POINT)) {
        fraction++;
      } else {
        whole++;
      }
      throughLastZero = symbol == Symbol.ZERO ? whole + fraction : throughLastZero;
    } else if (symbol == Symbol.ANCHORED_SIGN && !has(Symbol.POINT)) {
      placesBeforeSign = whole;
    }
    present.add(symbol);
    items.add(item);
  }

  private void checkCombinations() {
    boolean placedSign = has(Symbol.MINUS) || has(Symbol.PLUS) || has(Symbol.SIGN);
    require(
        !(has(Symbol.ANCHORED_SIGN) && has(Symbol.BRACKETS))
            && !(placedSign && (has(Symbol.ANCHORED_SIGN) || has(Symbol.BRACKETS))),
        "S and PR go with no other sign");
    require(!(has(Symbol.SHIFT) && has(Symbol.POINT)), "V goes with no decimal point");
    require(
        !has(Symbol.EXPONENT)
            || Set.of(Symbol.NINE, Symbol.ZERO, Symbol.POINT, Symbol.GROUP, Symbol.EXPONENT)
                .containsAll(present),
        "EEEE goes only with digits and a point");
    require(
        !has(Symbol.ROMAN) || Set.of(Symbol.ROMAN, Symbol.TRIM, Symbol.NINE).containsAll(present),
        "RN goes only with FM");
  }

  private static void require(boolean holds, String rule) {
    if (!holds) {
      throw SqlError.SYNTAX.because("in the template of a number, " + rule);
    }
  }
}
