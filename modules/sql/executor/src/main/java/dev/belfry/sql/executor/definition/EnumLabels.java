package dev.belfry.sql.executor.definition;

import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.base.Utf8;
import com.google.common.collect.Iterables;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Numeric;
import dev.belfry.api.SqlState;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.EnumLabel;
import dev.belfry.sql.syntax.TypeStatement;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Gives an enum's labels their sort keys, which leave room for any number between them. */
final class EnumLabels {
  private static final int MAX_BYTES = 63;

  /** Each insertion at one place can add a digit to the keys there. */
  private static final int MAX_KEY_DIGITS = 1000;

  private EnumLabels() {}

  static List<EnumLabel> of(List<String> texts) {
    List<EnumLabel> labels = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (String text : texts) {
      if (!seen.add(text)) {
        throw new BelfryException(
            SqlState.UNIQUE_VIOLATION, "label " + quote(text) + " is given twice");
      }
      labels.add(label(text, BigDecimal.valueOf(labels.size() + 1L)));
    }
    return labels;
  }

  static List<EnumLabel> with(List<EnumLabel> labels, TypeStatement.AddLabel add) {
    String neighbour = add.neighbour();
    int at =
        neighbour == null ? labels.size() : indexOf(labels, neighbour) + (add.before() ? 0 : 1);
    BigDecimal key;
    if (at == labels.size()) {
      key = at == 0 ? BigDecimal.ONE : keyOf(labels, at - 1).add(BigDecimal.ONE);
    } else if (at == 0) {
      key = keyOf(labels, 0).subtract(BigDecimal.ONE);
    } else {
      key = keyOf(labels, at - 1).add(keyOf(labels, at)).divide(BigDecimal.valueOf(2));
    }
    if (key.precision() > MAX_KEY_DIGITS) {
      throw SqlError.LIMIT_EXCEEDED.because(
          "at most " + MAX_KEY_DIGITS + " labels can be added at one place of an enum");
    }
    List<EnumLabel> more = new ArrayList<>(labels);
    more.add(at, label(add.label(), key));
    return more;
  }

  static List<EnumLabel> with(List<EnumLabel> labels, TypeStatement.RenameLabel rename) {
    int at = indexOf(labels, rename.from());
    if (has(labels, rename.to())) {
      throw SqlError.DUPLICATE_OBJECT.because("label " + quote(rename.to()) + " already exists");
    }
    List<EnumLabel> renamed = new ArrayList<>(labels);
    renamed.set(at, label(rename.to(), keyOf(labels, at)));
    return renamed;
  }

  static boolean has(List<EnumLabel> labels, String text) {
    return labels.stream().anyMatch(label -> label.text().equals(text));
  }

  private static int indexOf(List<EnumLabel> labels, String text) {
    int at = Iterables.indexOf(labels, label -> label.text().equals(text));
    if (at < 0) {
      throw SqlError.BAD_PARAMETER.because("the enum has no label " + quote(text));
    }
    return at;
  }

  private static BigDecimal keyOf(List<EnumLabel> labels, int at) {
    return labels.get(at).sortKey().toBigDecimal();
  }

  private static EnumLabel label(String text, BigDecimal sortKey) {
    if (Utf8.encodedLength(text) > MAX_BYTES) {
      throw SqlError.BAD_NAME.because(
          "label %s has more than %d bytes".formatted(quote(text), MAX_BYTES));
    }
    return new EnumLabel(text, Numeric.of(sortKey));
  }
}
