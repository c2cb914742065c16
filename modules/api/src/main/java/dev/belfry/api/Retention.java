package dev.belfry.api;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How much of its past a {@link Channel} keeps. It keeps at least that much, and what is beyond it
 * goes in the background. Immutable. An age or size that is not positive fails with
 * {@link SqlState#INVALID_PARAMETER}.
 */
public final class Retention {
  private static final long UNLIMITED = Long.MAX_VALUE;
  private static final Retention FOREVER = new Retention(UNLIMITED, UNLIMITED);
  private static final Retention NONE = new Retention(0, 0);

  /** Keeps parsing cheap, whatever the text. */
  private static final int MAX_TEXT_LENGTH = 200;

  private static final Pattern QUANTITY = Pattern.compile("(\\d+(?:\\.\\d+)?)\\s*([a-z]+)\\s*");
  private static final Pattern CLOCK = Pattern.compile("(\\d+):([0-5]\\d)(?::([0-5]\\d))?$");

  /** Would read as minutes, though whoever writes it most likely means megabytes. */
  private static final Pattern AMBIGUOUS = Pattern.compile("[\\d.]+\\s*M");

  private static final long DAY = 86_400_000;

  /** A unit's size, the spelling that is printed, and the others. */
  private record Unit(long size, String name, String aliases) {
    boolean isSpelled(String word) {
      return name.equalsIgnoreCase(word) || List.of(aliases.split(" ", -1)).contains(word);
    }
  }

  private static final List<Unit> SIZES = List.of(
      new Unit(1L << 40, "TB", "tib"),
      new Unit(1L << 30, "GB", "gib"),
      new Unit(1L << 20, "MB", "mib"),
      new Unit(1L << 10, "kB", "kib"),
      new Unit(1, "B", "byte bytes"));

  private static final List<Unit> TIMES = List.of(
      new Unit(DAY, "d", "day days"),
      new Unit(3_600_000, "h", "hr hrs hour hours"),
      new Unit(60_000, "min", "m mins minute minutes"),
      new Unit(1_000, "s", "sec secs second seconds"),
      new Unit(1, "ms", "msec msecs millisecond milliseconds"),
      // Every time is a whole number of one of the above, so these are never printed.
      new Unit(7 * DAY, "w", "week weeks"),
      new Unit(30 * DAY, "mon", "mons month months"),
      new Unit(365 * DAY, "y", "yr yrs year years"));

  private final long millis;
  private final long bytes;

  private Retention(long millis, long bytes) {
    this.millis = millis;
    this.bytes = bytes;
  }

  /** Keeps everything. */
  public static Retention forever() {
    return FOREVER;
  }

  /** Keeps nothing. Only a feed may have this; its events are then plain notifications. */
  public static Retention none() {
    return NONE;
  }

  /** Keeps what is younger than this, which must be a millisecond or more. */
  public static Retention of(Duration age) {
    long millis = MILLISECONDS.convert(age);
    if (millis < 1) {
      throw invalid(age.toString());
    }
    return new Retention(millis, UNLIMITED);
  }

  /** Keeps the newest notifications that take this many bytes, which must be positive. */
  public static Retention ofBytes(long bytes) {
    if (bytes < 1) {
      throw invalid(bytes + "B");
    }
    return new Retention(UNLIMITED, bytes);
  }

  /**
   * Reads an interval such as {@code 90s}, {@code 1 day 12 hours} or {@code 01:30:00}, a size such
   * as {@code 512MB}, {@code forever} or {@code none}. A month has 30 days, a year 365, and a kB
   * 1,024 bytes. Fails with {@link SqlState#INVALID_PARAMETER}.
   */
  public static Retention parse(String text) {
    String plain = text.strip().toLowerCase(Locale.ROOT);
    if (plain.equals("forever") || plain.equals("none")) {
      return plain.equals("none") ? NONE : FOREVER;
    }
    if (plain.length() > MAX_TEXT_LENGTH || AMBIGUOUS.matcher(text.strip()).matches()) {
      throw invalid(text);
    }
    long bytes = sum(plain, SIZES);
    if (bytes > 0) {
      return ofBytes(bytes);
    }
    long millis = sum(CLOCK.matcher(plain).replaceFirst("$1h $2min 0$3s"), TIMES);
    if (millis > 0) {
      return of(Duration.ofMillis(millis));
    }
    throw invalid(text);
  }

  /** The age up to which notifications are kept, if that is what counts. */
  public Optional<Duration> age() {
    return millis == UNLIMITED || millis == 0
        ? Optional.empty()
        : Optional.of(Duration.ofMillis(millis));
  }

  /** The size up to which notifications are kept, if that is what counts. */
  public OptionalLong bytes() {
    return bytes == UNLIMITED || bytes == 0 ? OptionalLong.empty() : OptionalLong.of(bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Retention that && millis == that.millis && bytes == that.bytes;
  }

  @Override
  public int hashCode() {
    return 31 * Long.hashCode(millis) + Long.hashCode(bytes);
  }

  /** Text that {@link #parse} reads back. */
  @Override
  public String toString() {
    if (millis == bytes) {
      return millis == 0 ? "none" : "forever";
    }
    long amount = Math.min(millis, bytes);
    Unit unit = (millis == UNLIMITED ? SIZES : TIMES)
        .stream().filter(each -> amount % each.size() == 0).findFirst().orElseThrow();
    return amount / unit.size() + unit.name();
  }

  /** The total of a series of quantities; 0 if the text is anything else, or too large. */
  private static long sum(String text, List<Unit> units) {
    BigDecimal total = BigDecimal.ZERO;
    Matcher quantity = QUANTITY.matcher(text);
    for (int at = 0; at < text.length(); at = quantity.end()) {
      Optional<Unit> unit = quantity.region(at, text.length()).lookingAt()
          ? units.stream().filter(each -> each.isSpelled(quantity.group(2))).findAny()
          : Optional.empty();
      if (unit.isEmpty()) {
        return 0;
      }
      total = total.add(new BigDecimal(quantity.group(1))
          .multiply(BigDecimal.valueOf(unit.get().size())));
    }
    return total.compareTo(BigDecimal.valueOf(UNLIMITED)) < 0 ? total.longValue() : 0;
  }

  private static BelfryException invalid(String text) {
    return new BelfryException(
        SqlState.INVALID_PARAMETER,
        "invalid retention \"%.80s\": expected a positive interval such as '30min' or '7 days', a size such as '512MB', or 'forever'"
            .formatted(text));
  }
}
