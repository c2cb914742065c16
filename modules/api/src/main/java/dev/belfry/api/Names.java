package dev.belfry.api;

import static java.nio.charset.StandardCharsets.UTF_8;

/** The rules for names. */
final class Names {
  static final int MAX_BYTES = 255;

  private Names() {}

  static String check(String kind, String name) {
    int bytes = name.getBytes(UTF_8).length;
    if (bytes == 0 || bytes > MAX_BYTES) {
      throw new BelfryException(
          SqlState.INVALID_NAME,
          "the name of %s has 1 to %d bytes, not %d".formatted(kind, MAX_BYTES, bytes));
    }
    if (name.indexOf('\0') >= 0 || ColumnValues.unpairedSurrogate(name) >= 0) {
      throw new BelfryException(
          SqlState.INVALID_NAME,
          "the name of %s cannot hold a zero character or half a surrogate pair".formatted(kind));
    }
    return name;
  }

  static String checkChannel(String name) {
    if (name.isEmpty() || !fitsChannel(name)) {
      throw new BelfryException(
          SqlState.INVALID_PARAMETER,
          "invalid channel name \"%.80s\". Use 1 to %d bytes of UTF-8, without U+0000."
              .formatted(name, Notification.MAX_CHANNEL_BYTES));
    }
    return name;
  }

  /** Whether a channel's name could start with this text. */
  static boolean fitsChannel(String text) {
    return text.getBytes(UTF_8).length <= Notification.MAX_CHANNEL_BYTES
        && text.indexOf('\0') < 0
        && ColumnValues.unpairedSurrogate(text) < 0;
  }
}
