package dev.belfry.api;

import org.jspecify.annotations.Nullable;

/**
 * The channels whose names start with a prefix, written as that prefix and a final {@code %}.
 * Unlike in SQL's {@code LIKE} operator, {@code _} stands for itself. A backslash makes the next
 * {@code %}, {@code _} or backslash part of the prefix. Immutable.
 */
public final class ChannelPattern {
  private final String prefix;

  private ChannelPattern(String prefix) {
    this.prefix = prefix;
  }

  /**
   * Reads a pattern such as {@code orders.%}, or {@code %} for every channel. Anything but a prefix
   * fails with {@link SqlState#INVALID_PARAMETER}.
   */
  public static ChannelPattern of(String pattern) {
    StringBuilder prefix = new StringBuilder();
    int at = 0;
    for (; at < pattern.length() && pattern.charAt(at) != '%'; at++) {
      if (pattern.charAt(at) == '\\'
          && (++at == pattern.length() || "%_\\".indexOf(pattern.charAt(at)) < 0)) {
        throw invalid(pattern, "a backslash must be followed by %, _ or another backslash");
      }
      prefix.append(pattern.charAt(at));
    }
    if (at != pattern.length() - 1 || pattern.isEmpty()) {
      throw invalid(pattern, "it must be a prefix and one final %, such as 'orders.%'");
    }
    return startingWith(prefix.toString());
  }

  /** The pattern with this prefix, in which no character is special. */
  public static ChannelPattern startingWith(String prefix) {
    if (!Names.fitsChannel(prefix)) {
      throw invalid(prefix + "%", "a channel's name has at most 63 bytes, without U+0000");
    }
    return new ChannelPattern(prefix);
  }

  /** What the names start with; empty for every channel. */
  public String prefix() {
    return prefix;
  }

  /** Whether a channel is one of these. */
  public boolean matches(String channel) {
    return channel.startsWith(prefix);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ChannelPattern that && prefix.equals(that.prefix);
  }

  @Override
  public int hashCode() {
    return prefix.hashCode();
  }

  /** Text that {@link #of} reads back. */
  @Override
  public String toString() {
    return prefix.replace("\\", "\\\\").replace("%", "\\%") + "%";
  }

  private static BelfryException invalid(String pattern, String problem) {
    return new BelfryException(
        SqlState.INVALID_PARAMETER,
        "invalid channel pattern \"%.80s\": %s".formatted(pattern, problem));
  }
}
