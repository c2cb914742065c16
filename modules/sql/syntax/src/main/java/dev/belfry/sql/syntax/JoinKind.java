package dev.belfry.sql.syntax;

/** Which rows a join gives. Only the first four can be written. */
public enum JoinKind {
  INNER,
  LEFT,
  RIGHT,
  FULL,
  /** Each left row that has a match, once. */
  SEMI,
  /** Each left row that has none. */
  ANTI,
  RIGHT_SEMI,
  RIGHT_ANTI;

  /** The same with its sides swapped. */
  public JoinKind mirrored() {
    return switch (this) {
      case INNER, FULL -> this;
      case LEFT -> RIGHT;
      case RIGHT -> LEFT;
      case SEMI -> RIGHT_SEMI;
      case ANTI -> RIGHT_ANTI;
      case RIGHT_SEMI -> SEMI;
      case RIGHT_ANTI -> ANTI;
    };
  }

  public boolean keepsUnmatchedLeft() {
    return this == LEFT || this == FULL || this == ANTI;
  }

  public boolean keepsUnmatchedRight() {
    return mirrored().keepsUnmatchedLeft();
  }

  /** Whether its rows have the columns of both sides. */
  public boolean givesPairs() {
    return this == INNER || this == LEFT || this == RIGHT || this == FULL;
  }

  /** Whether some of its rows are known only once every left row has been read. */
  public boolean endsWithRightRows() {
    return keepsUnmatchedRight() || this == RIGHT_SEMI;
  }
}
