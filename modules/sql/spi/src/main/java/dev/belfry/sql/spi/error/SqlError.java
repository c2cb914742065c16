package dev.belfry.sql.spi.error;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;

/** A kind of failure, with PostgreSQL's SQLSTATE for it. Later releases may add kinds. */
public enum SqlError {
  PROTOCOL_VIOLATION("08P01"),
  NOT_SUPPORTED(SqlState.NOT_SUPPORTED),
  AFFECTED_TWICE("21000"),
  TOO_MANY_ROWS("21000"),
  NUMBER_OUT_OF_RANGE(SqlState.NUMBER_OUT_OF_RANGE),
  BAD_DATETIME("22007"),
  DATETIME_OUT_OF_RANGE(SqlState.DATETIME_OUT_OF_RANGE),
  BAD_ZONE_OFFSET("22009"),
  DIVISION_BY_ZERO("22012"),
  INTERVAL_OVERFLOW("22015"),
  BAD_FRAME_OFFSET("22013"),
  NULL_NOT_ALLOWED("22004"),
  BAD_LIMIT("2201W"),
  BAD_OFFSET("2201X"),
  BAD_CHARACTER(SqlState.INVALID_CHARACTER),
  BAD_PARAMETER(SqlState.INVALID_PARAMETER),
  BAD_ESCAPE("22025"),
  TEXT_TOO_LONG("22001"),
  BAD_ESCAPE_CHARACTER("2200B"),
  BAD_ESCAPE_USE("2200C"),
  BAD_SUBSTRING("22011"),
  BAD_REGEX("2201B"),
  BAD_LOGARITHM("2201E"),
  BAD_POWER("2201F"),
  BAD_BUCKETS("2201G"),
  BAD_SUBSCRIPT("2202E"),
  BAD_DATA("22000"),
  UNTRANSLATABLE("22P05"),
  BAD_TEXT("22P02"),
  BAD_BINARY("22P03"),
  BAD_COPY_DATA("22P04"),
  BAD_CURSOR_STATE("24000"),
  ACTIVE_TRANSACTION(SqlState.ACTIVE_TRANSACTION),
  READ_ONLY(SqlState.READ_ONLY_TRANSACTION),
  NO_TRANSACTION(SqlState.NO_ACTIVE_TRANSACTION),
  FAILED_TRANSACTION("25P02"),
  UNKNOWN_STATEMENT("26000"),
  UNKNOWN_USER("28000"),
  UNKNOWN_PORTAL("34000"),
  BAD_TRANSACTION_END("2D000"),
  EXTERNAL_ROUTINE("38000"),
  UNKNOWN_SAVEPOINT(SqlState.UNKNOWN_SAVEPOINT),
  UNKNOWN_DATABASE(SqlState.UNKNOWN_DATABASE),
  UNKNOWN_SCHEMA("3F000"),
  NOT_PERMITTED("42501"),
  SYNTAX("42601"),
  DUPLICATE_COLUMN(SqlState.DUPLICATE_COLUMN),
  AMBIGUOUS_COLUMN("42702"),
  UNKNOWN_COLUMN(SqlState.UNKNOWN_COLUMN),
  UNKNOWN_OBJECT(SqlState.UNKNOWN_OBJECT),
  DUPLICATE_OBJECT("42710"),
  DUPLICATE_CURSOR("42P03"),
  DUPLICATE_STATEMENT("42P05"),
  BAD_CURSOR_DEFINITION("42P11"),
  DUPLICATE_FUNCTION("42723"),
  BAD_FUNCTION_DEFINITION("42P13"),
  AMBIGUOUS_CALL("42725"),
  GROUPING("42803"),
  TYPE_MISMATCH(SqlState.TYPE_MISMATCH),
  WRONG_OBJECT_TYPE("42809"),
  CANNOT_CAST("42846"),
  UNKNOWN_FUNCTION("42883"),
  UNKNOWN_TABLE(SqlState.UNKNOWN_TABLE),
  UNKNOWN_PARAMETER("42P02"),
  BAD_COLUMN_REFERENCE("42P10"),
  RESERVED_NAME("42939"),
  GENERATED_ALWAYS("428C9"),
  BAD_OBJECT_DEFINITION("42P17"),
  DUPLICATE_SCHEMA("42P06"),
  DUPLICATE_TABLE(SqlState.DUPLICATE_TABLE),
  CHECK_OPTION_VIOLATION("44000"),
  BAD_NAME("42602"),
  DEPENDENT_OBJECTS(SqlState.DEPENDENT_OBJECTS),
  BAD_DEFINITION(SqlState.INVALID_DEFINITION),
  DUPLICATE_ALIAS("42712"),
  AMBIGUOUS_ALIAS("42P09"),
  BAD_RECURSION("42P19"),
  WINDOWING("42P20"),
  UNDETERMINED_TYPE("42P18"),
  LIMIT_EXCEEDED(SqlState.LIMIT_EXCEEDED),
  TOO_MANY_COLUMNS("54011"),
  TOO_MANY_ARGUMENTS("54023"),
  TOO_COMPLEX("54001"),
  WRONG_STATE(SqlState.WRONG_STATE),
  IN_USE(SqlState.IN_USE),
  FIXED_SETTING("55P02");

  private static final int QUOTED_CHARS = 120;

  private final String code;

  SqlError(String code) {
    this.code = code;
  }

  /** The SQLSTATE. */
  public String code() {
    return code;
  }

  /** A failure of this kind, to throw. */
  public BelfryException because(String message) {
    return new BelfryException(code, message);
  }

  /** The same, at a character of the statement's text, counted from 1. */
  public BelfryException at(int position, String message) {
    return BelfryException.at(position, code, message);
  }

  /** A user's text in quotes, cut short if it is long. */
  public static String quote(String text) {
    if (text.length() <= QUOTED_CHARS) {
      return '"' + text + '"';
    }
    int end = QUOTED_CHARS - (Character.isHighSurrogate(text.charAt(QUOTED_CHARS - 1)) ? 1 : 0);
    return '"' + text.substring(0, end) + "...\"";
  }
}
