package dev.belfry.api;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The declaration of one setting: its key, default, meaning and spelling. Immutable.
 *
 * @param <T> the type of the parsed value
 */
public final class Setting<T> {
  private static final Pattern QUANTITY = Pattern.compile("(\\d{1,18})\\s*([a-z]*)");
  private static final Map<String, Long> BYTES_PER_UNIT = Map.of(
      "", 1L, "b", 1L, "kb", 1L << 10, "kib", 1L << 10, "mb", 1L << 20, "mib", 1L << 20, "gb",
      1L << 30, "gib", 1L << 30, "tb", 1L << 40, "tib", 1L << 40);
  private static final Map<String, Long> MILLIS_PER_UNIT =
      Map.of("", 1L, "ms", 1L, "s", 1_000L, "min", 60_000L, "h", 3_600_000L, "d", 86_400_000L);

  private final String key;
  private final String defaultText;
  private final String description;
  private final String expected;
  private final Function<String, T> parser;

  private Setting(
      String key,
      String defaultText,
      String description,
      String expected,
      Function<String, T> parser) {
    this.key = key;
    this.defaultText = defaultText;
    this.description = description;
    this.expected = expected;
    this.parser = parser;
  }

  /** Any text. */
  public static Setting<String> text(String key, String defaultText, String description) {
    return new Setting<>(key, defaultText, description, "text", text -> text);
  }

  /** One of a few words, of which the first is the default. */
  public static Setting<String> choice(String key, List<String> words, String description) {
    return new Setting<>(
        key,
        words.get(0),
        description,
        "one of " + String.join(", ", words),
        text -> require(lowerCase(text), words.contains(lowerCase(text))));
  }

  /** {@code on} or {@code off}; {@code true} and {@code false} are taken too. */
  public static Setting<Boolean> flag(String key, boolean defaultValue, String description) {
    return new Setting<>(
        key, defaultValue ? "on" : "off", description, "on or off", Setting::parseFlag);
  }

  /** A whole number from {@code min} to {@code max}. */
  public static Setting<Integer> integer(
      String key, int defaultValue, int min, int max, String description) {
    return new Setting<>(
        key,
        Integer.toString(defaultValue),
        description,
        "a whole number from " + min + " to " + max,
        text -> {
          int value = Integer.parseInt(text.strip());
          return require(value, min <= value && value <= max);
        });
  }

  /** A size such as {@code 64MB}, of at least {@code minBytes}. Units are powers of 1,024. */
  public static Setting<Long> bytes(
      String key, String defaultText, long minBytes, String description) {
    return new Setting<>(
        key,
        defaultText,
        description,
        "a size such as 512kB, 64MB or 2GB, of at least " + minBytes + " bytes",
        text -> {
          long value = parseQuantity(text, BYTES_PER_UNIT);
          return require(value, value >= minBytes);
        });
  }

  /** A time such as {@code 30s}. A bare number is milliseconds. */
  public static Setting<Duration> duration(String key, String defaultText, String description) {
    return new Setting<>(
        key,
        defaultText,
        description,
        "a time such as 250ms, 30s, 5min or 1h",
        text -> Duration.ofMillis(parseQuantity(text, MILLIS_PER_UNIT)));
  }

  /** The key, such as {@code belfry.cache_size}. */
  public String key() {
    return key;
  }

  /** The default, as a user would write it. */
  public String defaultText() {
    return defaultText;
  }

  /** What the setting does, in a sentence. */
  public String description() {
    return description;
  }

  /** Parses a value, or fails with {@link SqlState#INVALID_PARAMETER} and says what is expected. */
  public T parse(String text) {
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException | ArithmeticException e) {
      throw new BelfryException(
          SqlState.INVALID_PARAMETER,
          "invalid value \"%s\" for %s: expected %s".formatted(text, key, expected),
          e);
    }
  }

  @Override
  public String toString() {
    return key;
  }

  private static boolean parseFlag(String text) {
    return switch (lowerCase(text)) {
      case "on", "true" -> true;
      case "off", "false" -> false;
      default -> throw new IllegalArgumentException();
    };
  }

  private static long parseQuantity(String text, Map<String, Long> units) {
    Matcher quantity = QUANTITY.matcher(lowerCase(text));
    Long factor = quantity.matches() ? units.get(quantity.group(2)) : null;
    if (factor == null) {
      throw new IllegalArgumentException();
    }
    return Math.multiplyExact(Long.parseLong(quantity.group(1)), factor);
  }

  private static String lowerCase(String text) {
    return text.strip().toLowerCase(Locale.ROOT);
  }

  private static <T> T require(T value, boolean valid) {
    if (!valid) {
      throw new IllegalArgumentException();
    }
    return value;
  }
}
