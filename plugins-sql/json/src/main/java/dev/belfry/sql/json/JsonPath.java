package dev.belfry.sql.json;

/**
 * A value of type {@code jsonpath}. Unless it is strict, arrays are unwrapped as needed and missing
 * parts are no error.
 */
record JsonPath(boolean strict, PathNode expression) {
  @Override
  public String toString() {
    return (strict ? "strict " : "")
        + (expression instanceof PathNode.LikeRegex
            ? "(" + expression + ")"
            : expression.above(PathNode.Operator.SIGN));
  }
}
