package dev.belfry.sql.syntax;

/** Where FETCH or MOVE takes a cursor. A negative count goes backward, or counts from the end. */
public record Movement(Kind kind, long count) {
  public static final Movement TO_THE_END = new Movement(Kind.SERIES, Long.MAX_VALUE);

  public enum Kind {
    /** Over so many rows, each of which it gives. */
    SERIES,
    /** To the row that is so far from this one. */
    RELATIVE,
    /** To the row of that number. */
    ABSOLUTE
  }
}
