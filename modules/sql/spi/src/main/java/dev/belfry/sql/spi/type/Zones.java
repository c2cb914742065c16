package dev.belfry.sql.spi.type;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.ZoneOffset.UTC;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.io.Resources;
import dev.belfry.sql.spi.error.SqlError;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.time.zone.ZoneRulesProvider;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TimeZone;

/** Finds time zones by their names and abbreviations, in any case. Thread-safe. */
public final class Zones {

  /**
   * The abbreviations by which the tz database calls a zone's time; for all others it has digits.
   */
  private static final ImmutableSet<String> IN_USE = ImmutableSet.copyOf(
      ("ACDT ACST ADT AEDT AEST AKDT AKST AST AWDT AWST BST CAT CDT CEST CET CST ChST EAT EDT EEST"
              + " EET EST GMT HDT HKT HST IDT IST JST KST MDT MSD MSK MST NDT NST NZDT NZST PDT PKT PST"
              + " SAST SST UTC WAT WEST WET WIB WIT WITA")
          .split(" ", -1));

  /** The mean time of a place, which it kept until it joined a zone. */
  private static final String LOCAL_MEAN_TIME = "LMT";

  private Zones() {}

  /** Read at the first use, which most sessions never make. */
  private static final class Tables {
    static final ImmutableMap<String, String> REGIONS = Maps.uniqueIndex(
        Iterables.filter(ZoneId.getAvailableZoneIds(), id -> !id.startsWith("SystemV/")),
        id -> Ascii.toUpperCase(id));
    static final ImmutableMap<String, String> ABBREVIATIONS = readAbbreviations();
  }

  /** The zone of this name, or an offset in POSIX's sense: {@code UTC+3} is west. */
  static Optional<ZoneId> find(String name) {
    String upper = Ascii.toUpperCase(name);
    if (upper.equals("UTC")) {
      return Optional.of(UTC);
    }
    // A driver logs in with the exact name, which needs no table.
    boolean isExact = ZoneRulesProvider.getAvailableZoneIds().contains(name);
    String region = isExact && !name.startsWith("SystemV/") ? name : Tables.REGIONS.get(upper);
    if (region != null) {
      return Optional.of(ZoneId.of(region));
    }
    if (upper.matches("EST|MST|HST")) {
      return Optional.of(ZoneId.of(upper, ZoneId.SHORT_IDS));
    }
    return PosixZone.of(name).filter(PosixZone::isFixed).map(PosixZone::standard);
  }

  /** A zone in which to show this one instant, which may also be one of POSIX with summer time. */
  public static ZoneId named(String name, Instant at) {
    return unnamed(name).<ZoneId>map(zone -> zone.offsetAt(at)).orElseGet(() -> named(name));
  }

  /** The same for reading this one local time. */
  public static ZoneId named(String name, LocalDateTime at) {
    return unnamed(name).<ZoneId>map(zone -> zone.offsetAt(at)).orElseGet(() -> named(name));
  }

  /** As {@link Times#findZone}, but fails if there is none. */
  public static ZoneId named(String name) {
    return find(name)
        .orElseThrow(() -> PosixZone.of(name).isPresent()
            ? SqlError.NOT_SUPPORTED.because("a POSIX zone with summer time, such as " + quote(name)
                + ", is not supported here; name a region")
            : SqlError.BAD_PARAMETER.because("there is no time zone " + quote(name)));
  }
  /** What an abbreviation means at about some time. Those of the session's own zone come first. */
  public static Optional<ZoneId> abbreviated(String word, ZoneId sessionZone, Instant at) {
    String upper = Ascii.toUpperCase(word);
    if (!(sessionZone instanceof ZoneOffset)) {
      ZoneRules rules = sessionZone.getRules();
      if (upper.equals(LOCAL_MEAN_TIME)) {
        return Optional.of(rules.getOffset(Instant.MIN));
      }
      for (Instant season :
          List.of(at, at.minus(Duration.ofDays(122)), at.plus(Duration.ofDays(122)))) {
        if (Ascii.equalsIgnoreCase(upper, abbreviationOf(sessionZone, season))) {
          return Optional.of(rules.getOffset(season));
        }
      }
    }
    // MSK is the one such abbreviation whose zone had another for its summer time.
    return Optional.ofNullable(Tables.ABBREVIATIONS.get(upper))
        .map(ZoneId::of)
        .map(zone -> upper.equals("MSK") ? zone.getRules().getStandardOffset(at) : zone);
  }
  /**
   * The same for a local time, which is taken to be in the zone that the abbreviation belongs to.
   */
  public static Optional<ZoneId> abbreviated(String word, ZoneId sessionZone, LocalDateTime at) {
    String meaning = Tables.ABBREVIATIONS.get(Ascii.toUpperCase(word));
    ZoneId zone = meaning == null ? sessionZone : ZoneId.of(meaning);
    return abbreviated(
        word, sessionZone, at.atZone(zone).withLaterOffsetAtOverlap().toInstant());
  }

  /** What a zone's time is called at an instant, such as {@code CEST} or {@code +0545}. */
  public static String abbreviationOf(ZoneId zone, Instant at) {
    if (zone.equals(UTC)) {
      return "UTC";
    }
    ZoneRules rules = zone.getRules();
    ZoneOffset offset = rules.getOffset(at);
    if (!rules.isFixedOffset() && rules.previousTransition(at) == null) {
      return LOCAL_MEAN_TIME;
    }
    String name = TimeZone.getTimeZone(zone)
        .getDisplayName(rules.isDaylightSavings(at), TimeZone.SHORT, Locale.US);
    boolean applies = name.equals("MSK")
        || rules.getStandardOffset(at).equals(rules.getStandardOffset(Instant.now()))
        || offset.getId().equals(Tables.ABBREVIATIONS.get(name));
    if (!(zone instanceof ZoneOffset) && IN_USE.contains(name) && applies) {
      return name;
    }
    String digits = TimePrinter.offset(offset.getTotalSeconds());
    return zone instanceof ZoneOffset ? digits : digits.replace(":", "");
  }

  /** Empty for a region whose name could also be one of POSIX, such as PST8PDT. */
  static Optional<PosixZone> unnamed(String name) {
    return Tables.REGIONS.containsKey(Ascii.toUpperCase(name))
        ? Optional.empty()
        : PosixZone.of(name);
  }

  private static ImmutableMap<String, String> readAbbreviations() {
    ImmutableMap.Builder<String, String> meanings = ImmutableMap.builder();
    try {
      for (String line : Resources.readLines(
          requireNonNull(Zones.class.getResource("zone-abbreviations.txt")), UTF_8)) {
        List<String> words = Splitter.on(' ').splitToList(line);
        if (!line.startsWith("#")) {
          words.stream().skip(1).forEach(word -> meanings.put(word, words.get(0)));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return meanings.buildOrThrow();
  }
}
