package dev.belfry.api;

/** The codes of {@link BelfryException}. They are PostgreSQL's wherever it has the same failure. */
public final class SqlState {
  /** The session, listener or engine has been closed. */
  public static final String CLOSED = "08003";
  /** A commit's flush failed: it may or may not be there after a restart. */
  public static final String OUTCOME_UNKNOWN = "08007";

  public static final String NOT_SUPPORTED = "0A000";
  public static final String STRING_TOO_LONG = "22001";
  public static final String NUMBER_OUT_OF_RANGE = "22003";
  public static final String DATETIME_OUT_OF_RANGE = "22008";
  public static final String SEQUENCE_EXHAUSTED = "2200H";
  public static final String INVALID_CHARACTER = "22021";
  public static final String INVALID_PARAMETER = "22023";
  public static final String NOT_NULL_VIOLATION = "23502";
  public static final String UNIQUE_VIOLATION = "23505";
  public static final String ACTIVE_TRANSACTION = "25001";
  public static final String READ_ONLY_TRANSACTION = "25006";
  public static final String NO_ACTIVE_TRANSACTION = "25P01";
  public static final String DEPENDENT_OBJECTS = "2BP01";
  public static final String UNKNOWN_SAVEPOINT = "3B001";
  public static final String UNKNOWN_DATABASE = "3D000";
  public static final String SERIALIZATION_FAILURE = "40001";
  public static final String DEADLOCK = "40P01";
  public static final String INVALID_NAME = "42602";
  public static final String DUPLICATE_COLUMN = "42701";
  public static final String UNKNOWN_COLUMN = "42703";
  public static final String UNKNOWN_OBJECT = "42704";
  public static final String DUPLICATE_OBJECT = "42710";
  public static final String TYPE_MISMATCH = "42804";
  public static final String UNKNOWN_TABLE = "42P01";
  public static final String DUPLICATE_DATABASE = "42P04";
  public static final String DUPLICATE_TABLE = "42P07";
  public static final String INVALID_DEFINITION = "42P16";
  public static final String DISK_FULL = "53100";
  /** A stated limit on a size or a count was passed. */
  public static final String LIMIT_EXCEEDED = "54000";

  public static final String WRONG_STATE = "55000";
  public static final String IN_USE = "55006";
  public static final String LOCK_NOT_AVAILABLE = "55P03";
  /** A cancel, an interrupt or a statement time-out ended the call. */
  public static final String CANCELLED = "57014";
  /** A plugin left while the call needed it. */
  public static final String PLUGIN_UNAVAILABLE = "57P03";

  public static final String IO_ERROR = "58030";

  /** A channel no longer keeps what follows a position. */
  public static final String POSITION_GONE = "72000";

  public static final String INTERNAL_ERROR = "XX000";
  /** A file is damaged; the message gives its name and the offset. */
  public static final String DATA_CORRUPTED = "XX001";

  private SqlState() {}
}
