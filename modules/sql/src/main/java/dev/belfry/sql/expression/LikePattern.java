package dev.belfry.sql.expression;

import com.google.common.base.Ascii;
import dev.belfry.sql.error.Failure;
import dev.belfry.sql.type.SqlType;
import java.util.Arrays;
import java.util.List;

/**
 * A pattern of LIKE. Matching backs up only to the last {@code %}, so it never goes exponential.
 */
public final class LikePattern {
  private static final int ANY_RUN = -1;
  private static final int ANY_ONE = -2;

  /** Backing up can still be quadratic, so a long match lets its statement be cancelled. */
  private static final int STEPS_PER_CHECK = 1 << 20;

  /** Code points and wildcards. */
  private final int[] parts;

  public LikePattern(String pattern, String escape) {
    if (escape.codePointCount(0, escape.length()) > 1) {
      throw Failure.BAD_ESCAPE.because("the escape of LIKE is at most one character");
    }
    int[] points = pattern.codePoints().toArray();
    int count = 0;
    for (int at = 0; at < points.length; count++) {
      int point = points[at++];
      if (escape.isEmpty() || point != escape.codePointAt(0)) {
        points[count] = point == '%' ? ANY_RUN : point == '_' ? ANY_ONE : point;
      } else if (at < points.length) {
        points[count] = points[at++];
      } else {
        throw Failure.BAD_ESCAPE.because("a LIKE pattern cannot end with its escape character");
      }
    }
    parts = Arrays.copyOf(points, count);
  }

  static Expr test(List<Expr> operands, boolean ignoresCase) {
    if (!operands.stream().allMatch(operand -> Casts.isImplicit(operand.type(), SqlType.TEXT))) {
      throw Operators.missing(
          operands.get(0).type() + " LIKE " + operands.get(1).type());
    }
    List<Expr> texts =
        operands.stream().map(operand -> operand.orTyped(SqlType.TEXT)).toList();
    Expr compiled = Expr.combining(
        SqlType.VOID,
        texts.get(1),
        texts.get(2),
        (pattern, escape, frame) -> new LikePattern(fold(pattern, ignoresCase), (String) escape));
    return Expr.combining(
        SqlType.BOOL,
        texts.get(0),
        compiled.cachedIfFixed(),
        (text, pattern, frame) -> ((LikePattern) pattern).matches(fold(text, ignoresCase), frame));
  }

  /** What every matching text starts with. */
  public String prefix() {
    int length = 0;
    while (length < parts.length && parts[length] >= 0) {
      length++;
    }
    return new String(parts, 0, length);
  }

  private static String fold(Object text, boolean ignoresCase) {
    return ignoresCase ? Ascii.toLowerCase((String) text) : (String) text;
  }

  private boolean matches(String text, Frame frame) {
    int at = 0;
    int part = 0;
    int lastRun = -1;
    int runEnd = 0;
    for (long step = 1; at < text.length(); step++) {
      int point = text.codePointAt(at);
      if (part < parts.length && parts[part] == ANY_RUN) {
        lastRun = part++;
        runEnd = at;
      } else if (part < parts.length && (parts[part] == ANY_ONE || parts[part] == point)) {
        part++;
        at += Character.charCount(point);
      } else if (lastRun < 0) {
        return false;
      } else {
        part = lastRun + 1;
        runEnd = text.offsetByCodePoints(runEnd, 1);
        at = runEnd;
      }
      if (step % STEPS_PER_CHECK == 0) {
        frame.environment.checkStatement();
      }
    }
    while (part < parts.length && parts[part] == ANY_RUN) {
      part++;
    }
    return part == parts.length;
  }
}
