package dev.belfry.sql.catalog;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableSet;
import dev.belfry.sql.spi.type.SqlType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * The routines that PostgreSQL would read and write a type with. Drivers tell types apart by their
 * names, so they have those and OIDs, though no statement can call them.
 *
 * @param family the name of a type, or for all of a kind {@code array}, {@code record},
 *     {@code enum} or {@code domain}
 */
public record TypeRoutine(String family, Purpose purpose) {
  /** The families whose routines' names have no underscore. */
  private static final ImmutableSet<String> JOINED = ImmutableSet.of(
      "bool",
      "bytea",
      "char",
      "name",
      "int2",
      "int4",
      "int8",
      "float4",
      "float8",
      "text",
      "varchar",
      "bpchar",
      "oid",
      "xid",
      "unknown",
      "aclitem",
      "int2vector",
      "oidvector");

  public enum Purpose {
    IN,
    OUT,
    RECV,
    SEND
  }

  public static TypeRoutine of(SqlType type, Purpose purpose) {
    String family = switch (type.category()) {
      case ARRAY -> type.name().startsWith("_") ? "array" : type.name();
      case COMPOSITE -> "record";
      case ENUM -> "enum";
      default -> type.name();
    };
    return new TypeRoutine(type instanceof DomainType ? "domain" : family, purpose);
  }

  static List<TypeRoutine> all(Catalog catalog) {
    return Stream.concat(
            Stream.of("enum", "domain"),
            catalog.types().stream().map(type -> of(type, Purpose.IN).family))
        .distinct()
        .flatMap(family ->
            Arrays.stream(Purpose.values()).map(purpose -> new TypeRoutine(family, purpose)))
        .toList();
  }

  public String name() {
    return family
        + (JOINED.contains(family) || family.startsWith("reg") ? "" : "_")
        + Ascii.toLowerCase(purpose.name());
  }

  public long oid() {
    return (1L << 30) | (name().hashCode() >>> 2);
  }
}
