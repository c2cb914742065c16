package dev.belfry.sql.spi.type;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.belfry.api.Column;
import dev.belfry.api.CustomType;
import dev.belfry.api.Type;
import dev.belfry.sql.spi.type.ObjectNames.Kind;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** The types that need no extension: those of columns, and those that stand for others. */
public final class Types {
  public static final StoredType BOOL = new BooleanType();
  public static final StoredType INT2 = new IntegerType(Type.INT2, 21, 1005, "smallint", 2);
  public static final StoredType INT4 = new IntegerType(Type.INT4, 23, 1007, "integer", 4);
  public static final StoredType INT8 = new IntegerType(Type.INT8, 20, 1016, "bigint", 8);
  public static final StoredType NUMERIC = new NumericType();
  public static final StoredType FLOAT8 = new FloatType();
  public static final StoredType TEXT = new TextType("text", 25, 1009, "text");
  public static final StoredType VARCHAR = new VarcharType();
  public static final SqlType FLOAT4 = new RealType();
  public static final SqlType BPCHAR = new CharacterType();
  public static final StoredType BYTEA = new BytesType();
  public static final StoredType UUID = new UuidType();
  public static final StoredType DATE = new DateType();
  public static final StoredType TIMESTAMP =
      new TimestampType(Type.TIMESTAMP, 1114, 1115, "timestamp without time zone");
  public static final StoredType TIMESTAMPTZ =
      new TimestampType(Type.TIMESTAMPTZ, 1184, 1185, "timestamp with time zone");

  // Those of PostgreSQL's system catalog

  public static final SqlType NAME = new NameType();

  /** {@code "char"}, which is not {@code char(n)}. */
  public static final SqlType CHAR = new LetterType();

  public static final SqlType OID = new OidType("oid", 26, 1028, null);
  public static final SqlType REGCLASS = new OidType("regclass", 2205, 2210, Kind.RELATION);
  public static final SqlType REGTYPE = new OidType("regtype", 2206, 2211, Kind.TYPE);
  public static final SqlType REGPROC = new OidType("regproc", 24, 1008, Kind.ROUTINE);
  public static final SqlType REGPROCEDURE =
      new OidType("regprocedure", 2202, 2207, Kind.SIGNATURE);
  public static final SqlType REGNAMESPACE = new OidType("regnamespace", 4089, 4090, Kind.SCHEMA);
  public static final SqlType REGROLE = new OidType("regrole", 4096, 4097, Kind.ROLE);

  public static final SqlType INT2VECTOR = new VectorType("int2vector", INT2, 22);
  public static final SqlType OIDVECTOR = new VectorType("oidvector", OID, 30);

  /** The result of a routine that gives none. Its one value is the empty string. */
  public static final SqlType VOID = new PseudoType("void", String.class, 2278, 4);

  /** What a trigger's function is declared to return. */
  public static final SqlType TRIGGER = new PseudoType("trigger", RowValue.class, 2279, 4);

  /** A literal or parameter whose use will decide its type. */
  public static final SqlType UNKNOWN = new PseudoType("unknown", String.class, 705, -2);

  /** In a routine's signature, any type: the same one at each place. */
  public static final SqlType ANYELEMENT = new PseudoType("anyelement", Object.class, 2283, 4);

  /** The same, but no array. */
  public static final SqlType ANYNONARRAY = new PseudoType("anynonarray", Object.class, 2776, 4);

  /** An array of that type. */
  public static final SqlType ANYARRAY = new PseudoType("anyarray", List.class, 2277, -1);

  /** The same as {@link #ANYELEMENT}, but an enum. */
  public static final SqlType ANYENUM = new PseudoType("anyenum", EnumLabel.class, 3500, 4);

  /** In a routine's signature, any type. The arguments at such places are given a common one. */
  public static final SqlType ANYCOMPATIBLE =
      new PseudoType("anycompatible", Object.class, 5077, 4);

  /** The same, but no array. */
  public static final SqlType ANYCOMPATIBLENONARRAY =
      new PseudoType("anycompatiblenonarray", Object.class, 5079, 4);

  /** An array of that common type. */
  public static final SqlType ANYCOMPATIBLEARRAY =
      new PseudoType("anycompatiblearray", List.class, 5078, -1);

  /** In a routine's signature, any type, whatever the other arguments have. */
  public static final SqlType ANY = new PseudoType("any", Object.class, 2276, 4);

  /** A row with any fields. */
  public static final RowType RECORD = RowType.anonymous(List.of());

  private static final ImmutableList<StoredType> STORED = ImmutableList.of(
      BOOL,
      INT2,
      INT4,
      INT8,
      NUMERIC,
      FLOAT8,
      TEXT,
      VARCHAR,
      BYTEA,
      UUID,
      DATE,
      TIMESTAMP,
      TIMESTAMPTZ);

  private static final Map<Type, StoredType> BY_ENGINE_TYPE = new EnumMap<>(Type.class);

  static {
    STORED.forEach(type -> BY_ENGINE_TYPE.putIfAbsent(type.stored(), type));
  }

  private Types() {}

  /** Stands for a column's type whose bundle is not installed. Its values can only be printed. */
  public static SqlType absent(CustomType type) {
    return new AbsentType(type);
  }

  /** All of them, without their arrays. Of those that share a class, the plainest comes first. */
  public static List<SqlType> all() {
    return ImmutableList.<SqlType>builder()
        .addAll(STORED)
        .add(FLOAT4, BPCHAR, NAME, CHAR)
        .add(OID, REGCLASS, REGTYPE, REGPROC, REGPROCEDURE, REGNAMESPACE, REGROLE)
        .add(INT2VECTOR, OIDVECTOR)
        .add(VOID, UNKNOWN, ANYELEMENT, ANYNONARRAY, ANYARRAY, ANYENUM, ANY, RECORD)
        .add(ANYCOMPATIBLE, ANYCOMPATIBLENONARRAY, ANYCOMPATIBLEARRAY, TRIGGER)
        .build();
  }

  /** Those that the engine has too. */
  public static List<StoredType> stored() {
    return STORED;
  }

  /** The type of a column that is not {@link Type#CUSTOM}. */
  public static StoredType of(Column<?> column) {
    return column.isVarchar() ? VARCHAR : of(column.type());
  }

  /** The SQL type of one of the engine's. */
  public static StoredType of(Type type) {
    return requireNonNull(BY_ENGINE_TYPE.get(type));
  }
}
