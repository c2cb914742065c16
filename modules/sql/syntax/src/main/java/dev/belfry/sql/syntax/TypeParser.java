package dev.belfry.sql.syntax;

import dev.belfry.sql.spi.error.SqlError;
import java.util.List;
import java.util.Set;

/**
 * Parses the names of types. The standard's spellings are syntax; all other names are the
 * catalog's.
 */
record TypeParser(TokenStream in) {
  static final Set<String> INTERVAL_FIELDS = TokenStream.words("year month day hour minute second");

  private static final Set<String> BYTE_ORDERS = TokenStream.words("C POSIX default ucs_basic");

  /** The most bits for which {@code float(n)} means {@code real}. */
  private static final int REAL_BITS = 24;

  private static final int DOUBLE_BITS = 53;

  TypeName type() {
    int position = in.position();
    String schema = null;
    if (in.atName() && in.peek(1).is(".")) {
      schema = in.name();
      in.expect(".");
    }
    boolean hasLength =
        schema == null && (in.at("bit") || in.at("char") || in.at("character") || in.at("nchar"));
    String name = schema == null ? name() : in.label();
    List<String> modifiers = in.at("(") ? in.parenthesized(this::modifier) : List.of();
    if (name.matches("timestamp|time") && !in.accept("without", "time", "zone")) {
      name += in.accept("with", "time", "zone") ? "tz" : "";
    } else if (name.equals("interval") && modifiers.isEmpty()) {
      modifiers = intervalFields();
    } else if (hasLength
        && name.matches("bpchar|bit")
        && modifiers.isEmpty()
        && !in.at(Token.Kind.STRING)) {
      // The standard's spelling has a length of 1, except before a literal.
      modifiers = List.of("1");
    }
    return new TypeName(schema, name, modifiers, arraySuffix(), position);
  }

  /** Takes a COLLATE that names the one order there is, and tells whether one came. */
  boolean skipCollation() {
    if (!in.accept("collate")) {
      return false;
    }
    in.accept("pg_catalog", ".");
    if (!BYTE_ORDERS.contains(in.peek().value())) {
      throw in.unsupported("a collation other than \"C\"");
    }
    in.label();
    return true;
  }

  /** Fields such as {@code day to second(3)}, as modifiers; none if they do not come next. */
  List<String> intervalFields() {
    if (!in.atOneOf(INTERVAL_FIELDS)) {
      return List.of();
    }
    String fields = in.take().value() + (in.accept("to") ? " to " + in.label() : "");
    if (!fields.endsWith("second") || !in.accept("(")) {
      return List.of(fields);
    }
    String digits = in.expect(Token.Kind.NUMBER);
    in.expect(")");
    return List.of(fields, digits);
  }

  private String name() {
    if (in.at(Token.Kind.QUOTED_NAME)) {
      return in.take().value();
    }
    if (in.accept("double", "precision")) {
      return "float8";
    }
    String word = in.name();
    return switch (word) {
      case "boolean" -> "bool";
      case "smallint" -> "int2";
      case "int", "integer" -> "int4";
      case "bigint" -> "int8";
      case "real" -> "float4";
      case "float" -> floatName();
      case "decimal", "dec" -> "numeric";
      case "character", "char", "nchar" -> in.accept("varying") ? "varchar" : "bpchar";
      case "bit" -> in.accept("varying") ? "varbit" : "bit";
      default -> word;
    };
  }

  private String floatName() {
    int bits = DOUBLE_BITS;
    if (in.accept("(")) {
      bits = in.integer();
      if (bits < 1 || bits > DOUBLE_BITS) {
        throw in.failure(SqlError.BAD_PARAMETER, "a float has 1 to " + DOUBLE_BITS + " bits");
      }
      in.expect(")");
    }
    return bits <= REAL_BITS ? "float4" : "float8";
  }

  private String modifier() {
    return in.atName() ? in.name() : Integer.toString(in.integer());
  }

  /** As in PostgreSQL, the lengths and the number of dimensions are no part of the type. */
  boolean arraySuffix() {
    boolean isArray = in.accept("array");
    while (in.accept("[")) {
      if (!in.at("]")) {
        in.integer();
      }
      in.expect("]");
      isArray = true;
    }
    return isArray;
  }
}
