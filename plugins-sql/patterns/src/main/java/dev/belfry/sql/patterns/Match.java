package dev.belfry.sql.patterns;

import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.type.Types;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a match and its groups are in a text. Group 0 is the whole. */
final class Match {
  private final String text;
  private final int[] bounds;

  Match(String text, int[] bounds) {
    this.text = text;
    this.bounds = bounds;
  }

  int groups() {
    return bounds.length / 2 - 1;
  }
  /** -1 if the group has matched nothing, or if there is none. */
  int start(int group) {
    return group > groups() ? -1 : bounds[2 * group];
  }

  int end(int group) {
    return group > groups() ? -1 : bounds[2 * group + 1];
  }

  @Nullable
  String group(int group, CallContext context) {
    return start(group) < 0 ? null : piece(text, start(group), end(group), context);
  }
  /** The texts of the groups; if there is none, that of the whole. */
  List<@Nullable String> captures(CallContext context) {
    List<@Nullable String> captures = new ArrayList<>();
    for (int group = Math.min(1, groups()); group <= groups(); group++) {
      captures.add(group(group, context));
    }
    context.reserve(Types.TEXT.heapBytesOfForm(4 * captures.size()));
    return captures;
  }

  static String piece(String text, int start, int end, CallContext context) {
    context.reserve(Types.TEXT.heapBytesOfForm(end - start));
    return text.substring(start, end);
  }
}
