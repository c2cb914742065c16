package dev.belfry.pgwire.message;

/**
 * One message from a client, not yet decoded.
 *
 * @param type its letter, or {@link #UNTYPED}
 * @param body what follows the length
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and a copy would cost time.
public record Frame(char type, byte[] body) {
  /** The type of the packets that open a connection, which have no letter. */
  public static final char UNTYPED = 0;

  public static final char BIND = 'B';
  public static final char CLOSE = 'C';
  public static final char COPY_DATA = 'd';
  public static final char COPY_DONE = 'c';
  public static final char COPY_FAIL = 'f';
  public static final char DESCRIBE = 'D';
  public static final char EXECUTE = 'E';
  public static final char FLUSH = 'H';
  public static final char FUNCTION_CALL = 'F';
  public static final char PARSE = 'P';
  public static final char PASSWORD = 'p';
  public static final char QUERY = 'Q';
  public static final char SYNC = 'S';
  public static final char TERMINATE = 'X';
}
