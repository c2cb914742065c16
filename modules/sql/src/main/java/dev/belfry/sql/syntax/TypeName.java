package dev.belfry.sql.syntax;

import dev.belfry.api.Column;
import dev.belfry.api.Type;
import dev.belfry.sql.error.Failure;
import dev.belfry.sql.syntax.Token.Kind;
import dev.belfry.sql.type.IntervalFields;
import dev.belfry.sql.type.SqlType;
import java.util.List;
import java.util.Set;

/**
 * A type as it is written.
 *
 * @param modifiers a length, or a precision and perhaps a scale
 */
public record TypeName(SqlType type, List<Integer> modifiers) {
  private static final Set<String> UNSUPPORTED = Tokens.words("""
          bit box bpchar char cidr circle float4 inet json jsonb line macaddr money name oid path point
          polygon real regclass regtype time timetz tsquery tsvector varbit xml""");

  private static final Set<String> INTERVAL_FIELDS =
      Tokens.words("year month day hour minute second");

  /** The most bits for which {@code float(n)} means {@code real}. */
  private static final int REAL_BITS = 24;

  private static final int MICROSECOND_DIGITS = 6;

  static TypeName parse(Tokens in) {
    in.accept("pg_catalog", ".");
    SqlType type = parseBase(in);
    List<Integer> modifiers = in.at("(") ? in.parenthesized(in::integer) : List.of();
    if (type == SqlType.TIMESTAMP && !in.accept("without", "time", "zone")) {
      type = in.accept("with", "time", "zone") ? SqlType.TIMESTAMPTZ : type;
    }
    if (type != SqlType.INTERVAL) {
      modifiers = checkModifiers(in, type, modifiers);
    } else if (modifiers.isEmpty()) {
      modifiers = intervalFields(in);
    } else if (modifiers.size() == 1 && modifiers.get(0) >= 0) {
      modifiers = List.of(IntervalFields.ALL.modifier(modifiers.get(0)));
    } else {
      throw in.failure(Failure.SYNTAX, "type interval does not take these modifiers");
    }
    if (in.accept("[")) {
      in.expect("]");
      type = type.array().orElseThrow();
    }
    return new TypeName(type, modifiers);
  }

  /** The modifier of fields such as {@code day to second(3)}, if they come next. */
  static List<Integer> intervalFields(Tokens in) {
    if (!in.atOneOf(INTERVAL_FIELDS)) {
      return List.of();
    }
    String words = in.take().value() + (in.accept("to") ? " to " + in.label() : "");
    int digits = IntervalFields.ANY_DIGITS;
    if (words.endsWith("second") && in.accept("(")) {
      if (in.at("-")) {
        throw in.unexpected();
      }
      digits = in.integer();
      in.expect(")");
    }
    return List.of(IntervalFields.named(words).modifier(digits));
  }

  /** A column of this type. Fails if no column can have it. */
  public Column<?> column(String name) {
    boolean plain = modifiers.isEmpty();
    if (type == SqlType.VARCHAR) {
      return plain ? Column.varchar(name) : Column.varchar(name, modifiers.get(0));
    }
    if (type == SqlType.NUMERIC && !plain) {
      return Column.numeric(name, modifiers.get(0), modifiers.size() > 1 ? modifiers.get(1) : 0);
    }
    if (type == SqlType.INTERVAL || type.element().isPresent()) {
      throw Failure.NOT_SUPPORTED.because("a column of type " + type + " is not supported");
    }
    return Column.of(name, Type.valueOf(type.name()));
  }

  private static SqlType parseBase(Tokens in) {
    if (in.accept("double", "precision")) {
      return SqlType.FLOAT8;
    }
    if (in.accept("character", "varying") || in.accept("char", "varying")) {
      return SqlType.VARCHAR;
    }
    in.refuse(UNSUPPORTED, "type");
    if (!in.at(Kind.WORD) && !in.at(Kind.QUOTED_NAME)) {
      throw in.unexpected();
    }
    SqlType type = switch (in.peek().value()) {
      case "bool", "boolean" -> SqlType.BOOL;
      case "int2", "smallint" -> SqlType.INT2;
      case "int", "int4", "integer" -> SqlType.INT4;
      case "int8", "bigint" -> SqlType.INT8;
      case "float8", "float" -> SqlType.FLOAT8;
      case "numeric", "decimal", "dec" -> SqlType.NUMERIC;
      case "text" -> SqlType.TEXT;
      case "varchar" -> SqlType.VARCHAR;
      case "bytea" -> SqlType.BYTEA;
      case "uuid" -> SqlType.UUID;
      case "date" -> SqlType.DATE;
      case "timestamp" -> SqlType.TIMESTAMP;
      case "timestamptz" -> SqlType.TIMESTAMPTZ;
      case "interval" -> SqlType.INTERVAL;
      case "character" -> throw in.unsupported("type CHARACTER");
      default ->
        throw in.failure(
            Failure.UNKNOWN_OBJECT,
            "there is no type " + Failure.quote(in.peek().value()));
    };
    in.take();
    return type;
  }

  private static List<Integer> checkModifiers(Tokens in, SqlType type, List<Integer> modifiers) {
    int allowed = type == SqlType.NUMERIC ? 2 : type == SqlType.VARCHAR ? 1 : 0;
    if (modifiers.size() <= allowed) {
      return modifiers;
    }
    boolean isTime = type == SqlType.TIMESTAMP || type == SqlType.TIMESTAMPTZ;
    if (modifiers.size() > 1 || !(isTime || type == SqlType.FLOAT8)) {
      throw in.failure(Failure.SYNTAX, "type " + type + " does not take these modifiers");
    }
    if (modifiers.get(0) < (isTime ? MICROSECOND_DIGITS : REAL_BITS + 1)) {
      throw in.unsupported("a lower precision for type " + type);
    }
    return List.of();
  }
}
