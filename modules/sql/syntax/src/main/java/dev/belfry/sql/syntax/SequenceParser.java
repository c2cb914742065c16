package dev.belfry.sql.syntax;

import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.base.Ascii;
import com.google.common.primitives.Longs;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.SequenceOptions.Option;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses the options of one sequence or identity column. */
final class SequenceParser {
  private final TokenStream in;
  private final Map<Option, OptionalLong> numbers = new EnumMap<>(Option.class);
  private final Set<String> seen = new HashSet<>();
  private @Nullable TypeName type;
  private @Nullable Boolean cycles;
  private @Nullable List<String> ownedBy;
  private @Nullable QualifiedName name;

  SequenceParser(TokenStream in) {
    this.in = in;
  }

  /** Whether GENERATED ... AS IDENTITY comes next. */
  static boolean atIdentity(TokenStream in) {
    return in.at("generated", "by") || in.at("generated", "always", "as", "identity");
  }

  Identity identity() {
    boolean always = generated();
    in.expect("as", "identity");
    if (in.accept("(")) {
      var unused = options();
      in.expect(")");
    }
    return new Identity(always, result());
  }

  /** The SETs and RESTARTs of ALTER COLUMN. */
  ObjectAction setIdentity(String column) {
    Boolean always = null;
    while (in.at("restart") || in.accept("set")) {
      if (in.at("generated")) {
        always = generated();
      } else if (!option()) {
        throw in.unexpected();
      }
    }
    return new ObjectAction.SetIdentity(column, always, result());
  }

  SequenceOptions options() {
    while (option()) {}
    return result();
  }

  private SequenceOptions result() {
    return new SequenceOptions(numbers, type, cycles, ownedBy, name);
  }

  private boolean generated() {
    in.expect("generated");
    boolean always = in.accept("always");
    if (!always) {
      in.expect("by", "default");
    }
    return always;
  }

  private boolean option() {
    boolean isOff = in.accept("no");
    String word = in.at(Token.Kind.WORD) ? in.peek().value() : "";
    if (!seen.add(word) && !word.isEmpty()) {
      throw in.failure(SqlError.SYNTAX, "the option " + quote(word) + " is given twice");
    }
    if (in.accept("cycle")) {
      cycles = !isOff;
    } else if (in.accept("minvalue") || in.accept("maxvalue")) {
      put(word, !isOff);
    } else if (isOff) {
      throw in.unexpected();
    } else if (in.accept("increment", "by") || in.accept("increment") || in.accept("cache")) {
      put(word, true);
    } else if (in.accept("start") || in.accept("restart")) {
      boolean hasValue = in.accept("with") || in.at(Token.Kind.NUMBER) || in.at("-");
      put(word, hasValue || word.equals("start"));
    } else if (in.accept("as")) {
      type = new TypeParser(in).type();
    } else if (in.accept("owned", "by")) {
      ownedBy = in.accept("none") ? List.of() : QualifiedName.parts(in);
    } else if (in.accept("sequence", "name")) {
      name = QualifiedName.read(in);
    } else {
      return false;
    }
    return true;
  }

  private void put(String word, boolean hasValue) {
    numbers.put(
        Option.valueOf(Ascii.toUpperCase(word)),
        hasValue ? OptionalLong.of(number()) : OptionalLong.empty());
  }

  private long number() {
    String sign = in.accept("-") ? "-" : "";
    in.accept("+");
    String digits = sign + in.expect(Token.Kind.NUMBER);
    Long number = Longs.tryParse(digits);
    if (number == null) {
      throw (digits.matches("-?\\d+") ? SqlError.NUMBER_OUT_OF_RANGE : SqlError.BAD_TEXT)
          .because(quote(digits) + " is no bigint");
    }
    return number;
  }
}
