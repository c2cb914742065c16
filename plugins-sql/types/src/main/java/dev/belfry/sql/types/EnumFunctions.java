package dev.belfry.sql.types;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.spi.Volatility.STABLE;

import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.Extreme;
import dev.belfry.sql.spi.SqlAggregate;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.EnumLabel;
import dev.belfry.sql.spi.type.EnumType;
import dev.belfry.sql.spi.type.SqlType;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The functions of enums. Most use only the type of their argument. */
@SqlTraits(volatility = STABLE, quick = true, acceptsNull = true)
final class EnumFunctions {
  private EnumFunctions() {}

  @SqlFunction
  static EnumLabel enumFirst(@Nullable EnumLabel any, SqlType type, CallContext context) {
    return ((EnumType) type).usable(labelsOf(type).get(0), context);
  }

  @SqlFunction
  static EnumLabel enumLast(@Nullable EnumLabel any, SqlType type, CallContext context) {
    List<EnumLabel> labels = labelsOf(type);
    return ((EnumType) type).usable(labels.get(labels.size() - 1), context);
  }

  @SqlFunction
  static List<EnumLabel> enumRange(@Nullable EnumLabel any, SqlType type, CallContext context) {
    return enumRange(null, null, type, context);
  }

  @SqlFunction
  static List<EnumLabel> enumRange(
      @Nullable EnumLabel first, @Nullable EnumLabel last, SqlType type, CallContext context) {
    Comparator<Object> order = type.requireOrder();
    return ((EnumType) type)
        .labels().stream()
            .filter(label -> first == null || order.compare(label, first) >= 0)
            .filter(label -> last == null || order.compare(label, last) <= 0)
            .map(label -> ((EnumType) type).usable(label, context))
            .toList();
  }

  @SqlAggregate
  @SqlTraits(volatility = IMMUTABLE, quick = true)
  static ExtremeLabel min(SqlType type) {
    return new ExtremeLabel(Extreme.smallest(type));
  }

  @SqlAggregate
  @SqlTraits(volatility = IMMUTABLE, quick = true)
  static ExtremeLabel max(SqlType type) {
    return new ExtremeLabel(Extreme.largest(type));
  }

  private static List<EnumLabel> labelsOf(SqlType type) {
    List<EnumLabel> labels = ((EnumType) type).labels();
    if (labels.isEmpty()) {
      throw SqlError.WRONG_STATE.because("enum " + type + " has no values");
    }
    return labels;
  }

  record ExtremeLabel(Extreme best) {
    public void add(EnumLabel label, CallContext context) {
      best.add(label, context);
    }

    public @Nullable EnumLabel result() {
      return (EnumLabel) best.result();
    }
  }
}
