package dev.belfry.sql.pgcatalog.standard;

import static dev.belfry.sql.spi.type.Types.DATE;
import static dev.belfry.sql.spi.type.Types.INT2;
import static dev.belfry.sql.spi.type.Types.INT4;
import static dev.belfry.sql.spi.type.Types.INT8;
import static dev.belfry.sql.spi.type.Types.NUMERIC;
import static dev.belfry.sql.spi.type.Types.TEXT;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import dev.belfry.sql.catalog.DomainType;
import dev.belfry.sql.pgcatalog.model.ColumnEntry;
import dev.belfry.sql.pgcatalog.model.TypeEntry;
import dev.belfry.sql.pgcatalog.relation.Rows;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A type with its modifier, in the standard's terms. Each figure is null where it does not apply.
 */
public record TypeDescriptor(TypeEntry entry, int modifier) {
  /** What PostgreSQL adds to a length to make a modifier. */
  private static final int HEADER = 4;

  private static final int MAX_OCTETS = 1 << 30;
  private static final int MAX_OCTETS_OF_CHARACTER = 4;
  private static final int FULL_PRECISION = 6;
  private static final int NO_PRECISION = 0xFFFF;
  private static final ImmutableMap<String, Integer> BITS =
      ImmutableMap.of("int2", 16, "int4", 32, "int8", 64, "float4", 24, "float8", 53);

  static TypeDescriptor of(ColumnEntry column) {
    return column.typeEntry().domain().isPresent()
        ? under(column.typeEntry())
        : new TypeDescriptor(column.typeEntry(), column.modifier());
  }

  /** What a domain is over. */
  static TypeDescriptor under(TypeEntry type) {
    DomainType domain = type.domain().orElseThrow();
    return new TypeDescriptor(
        type.inventory().describe(domain.over()), domain.definition().modifier());
  }

  /** Gives rows the columns that describe a type. Those of its name start with {@code prefix}. */
  static <T> Rows<T> describing(Rows<T> rows, String prefix, Function<T, TypeDescriptor> type) {
    return rows.naming(prefix, item -> type.apply(item).entry)
        .with("data_type", type.andThen(TypeDescriptor::dataType))
        .with(
            "character_maximum_length",
            type.andThen(one -> Optional.ofNullable(one.maximumLength())))
        .with("character_octet_length", type.andThen(one -> Optional.ofNullable(one.octetLength())))
        .with("numeric_precision", type.andThen(one -> Optional.ofNullable(one.precision())))
        .with("numeric_precision_radix", type.andThen(one -> Optional.ofNullable(one.radix())))
        .with("numeric_scale", type.andThen(one -> Optional.ofNullable(one.scale())))
        .with("datetime_precision", type.andThen(one -> Optional.ofNullable(one.timePrecision())))
        .with("interval_type", type.andThen(one -> Optional.ofNullable(one.intervalFields())));
  }

  /** The same where the standard gives only the type's names. */
  static <T> Rows<T> naming(Rows<T> rows, String prefix, Function<T, Optional<TypeEntry>> type) {
    return rows.naming(prefix, item -> type.apply(item).orElse(null))
        .with(
            "data_type",
            item -> type.apply(item)
                .map(entry -> new TypeDescriptor(entry, SqlType.NO_MODIFIER).dataType()));
  }

  String dataType() {
    if (type().element().isPresent()) {
      return "ARRAY";
    }
    return entry.object() == null ? entry.inventory().spelling(type(), null) : "USER-DEFINED";
  }

  public @Nullable Integer maximumLength() {
    return modifier >= 0 && (type() == Types.VARCHAR || type() == Types.BPCHAR)
        ? modifier - HEADER
        : null;
  }

  public @Nullable Integer octetLength() {
    if (type() != TEXT && type() != Types.VARCHAR && type() != Types.BPCHAR) {
      return null;
    }
    return modifier < 0 ? MAX_OCTETS : (modifier - HEADER) * MAX_OCTETS_OF_CHARACTER;
  }

  public @Nullable Integer precision() {
    return type() == NUMERIC && modifier >= 0
        ? Integer.valueOf((modifier - HEADER) >>> 16)
        : BITS.get(builtInName());
  }

  public @Nullable Integer radix() {
    return type() == NUMERIC
        ? Integer.valueOf(10)
        : BITS.containsKey(builtInName()) ? Integer.valueOf(2) : null;
  }

  public @Nullable Integer scale() {
    if (type() == NUMERIC) {
      return modifier < 0 ? null : (modifier - HEADER) & 0xFFFF;
    }
    return type() == INT2 || type() == INT4 || type() == INT8 ? 0 : null;
  }

  public @Nullable Integer timePrecision() {
    if (type() == DATE) {
      return 0;
    } else if (entry.category() != 'D' && entry.category() != 'T') {
      return null;
    }
    return (modifier & NO_PRECISION) == NO_PRECISION ? FULL_PRECISION : modifier & NO_PRECISION;
  }

  private @Nullable String intervalFields() {
    String spelling = type().spelling(modifier);
    return entry.category() == 'T' && spelling.contains(" ")
        ? Ascii.toUpperCase(spelling.substring(spelling.indexOf(' ') + 1))
        : null;
  }

  private String builtInName() {
    return entry.object() == null ? entry.name() : "";
  }

  private SqlType type() {
    return entry.type();
  }
}
