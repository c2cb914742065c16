package dev.belfry.api;

/**
 * The codes of {@link BelfryException}. They are PostgreSQL's wherever it has the same failure. The
 * class holds only constants. Later releases may add codes, and SQL and the gateway use more of
 * PostgreSQL's, so treat an unknown one as a plain failure.
 */
public final class SqlState {
  /** The session, listener or engine has been closed. */
  public static final String CLOSED = "08003";
  /** A commit's flush failed, or its leader was deposed: it may or may not take effect. */
  public static final String OUTCOME_UNKNOWN = "08007";

  /** Belfry lacks the feature, or a file is of a newer format. */
  public static final String NOT_SUPPORTED = "0A000";

  /** A text is longer than its {@code varchar} allows. */
  public static final String STRING_TOO_LONG = "22001";

  /** A number does not fit its type or precision. */
  public static final String NUMBER_OUT_OF_RANGE = "22003";

  /** A date or time is beyond the range of its type. */
  public static final String DATETIME_OUT_OF_RANGE = "22008";

  /** A serial column has no number left. */
  public static final String SEQUENCE_EXHAUSTED = "2200H";

  /** A text is not valid Unicode, or holds U+0000. */
  public static final String INVALID_CHARACTER = "22021";

  /** An argument or a setting's value is not allowed. */
  public static final String INVALID_PARAMETER = "22023";

  /** A column that refuses NULL would get one. */
  public static final String NOT_NULL_VIOLATION = "23502";

  /** A key is taken; {@link BelfryException#constraint} names the index. */
  public static final String UNIQUE_VIOLATION = "23505";

  public static final String FOREIGN_KEY_VIOLATION = "23503";
  public static final String CHECK_VIOLATION = "23514";

  /** The call is not allowed while a transaction is under way. */
  public static final String ACTIVE_TRANSACTION = "25001";

  /** A write was tried where only reading is allowed. */
  public static final String READ_ONLY_TRANSACTION = "25006";

  /** The transaction has ended, or none was begun. */
  public static final String NO_ACTIVE_TRANSACTION = "25P01";

  /** Something else needs what was to be dropped. */
  public static final String DEPENDENT_OBJECTS = "2BP01";

  /** The savepoint does not exist, or is no longer valid. */
  public static final String UNKNOWN_SAVEPOINT = "3B001";

  /** No database has that name. */
  public static final String UNKNOWN_DATABASE = "3D000";

  /** There is no such schema. */
  public static final String UNKNOWN_SCHEMA = "3F000";

  /** What was to be written has changed since the snapshot. Retryable. */
  public static final String SERIALIZATION_FAILURE = "40001";

  /** Waiting for a lock would never end. Retryable. */
  public static final String DEADLOCK = "40P01";

  /** A name is empty or too long, or holds a character that it must not. */
  public static final String INVALID_NAME = "42602";

  /** A column is named twice. */
  public static final String DUPLICATE_COLUMN = "42701";

  /** No column has that name. */
  public static final String UNKNOWN_COLUMN = "42703";

  /** No index, channel or other such object has that name. */
  public static final String UNKNOWN_OBJECT = "42704";

  /** A channel or other such object has that name already. */
  public static final String DUPLICATE_OBJECT = "42710";

  /** A value or an operation does not suit a column's type. */
  public static final String TYPE_MISMATCH = "42804";

  /** No table has that name. */
  public static final String UNKNOWN_TABLE = "42P01";

  /** A database has that name already. */
  public static final String DUPLICATE_DATABASE = "42P04";

  /** A table or index has that name already. */
  public static final String DUPLICATE_TABLE = "42P07";

  /** A definition is incomplete, or conflicts with the one that exists. */
  public static final String INVALID_DEFINITION = "42P16";

  /** The disk has no space left. */
  public static final String DISK_FULL = "53100";
  /** The {@link MemoryBudget} has no room for the request. It may succeed later. */
  public static final String OUT_OF_MEMORY = "53200";
  /** More is needed than a setting allows. */
  public static final String CONFIGURED_LIMIT_EXCEEDED = "53400";

  /** A stated limit on a size or a count was passed. */
  public static final String LIMIT_EXCEEDED = "54000";

  /** The object is not in a state that allows the call. */
  public static final String WRONG_STATE = "55000";

  /** Somebody else has the directory, database, port or listener. */
  public static final String IN_USE = "55006";

  /** A lock was not had in time, or at once under {@link LockWait#NOWAIT}. */
  public static final String LOCK_NOT_AVAILABLE = "55P03";
  /** A cancel, an interrupt or a statement time-out ended the call. */
  public static final String CANCELLED = "57014";
  /** A plugin left while the call needed it. */
  public static final String PLUGIN_UNAVAILABLE = "57P03";

  /** A file could not be read or written. */
  public static final String IO_ERROR = "58030";

  /** A channel no longer keeps what follows a position. */
  public static final String POSITION_GONE = "72000";

  /** A bug in Belfry or in a plugin. */
  public static final String INTERNAL_ERROR = "XX000";
  /** A file is damaged; the message gives its name and the offset. */
  public static final String DATA_CORRUPTED = "XX001";

  private SqlState() {}
}
