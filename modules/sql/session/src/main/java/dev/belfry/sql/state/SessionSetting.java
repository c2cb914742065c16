package dev.belfry.sql.state;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static dev.belfry.sql.spi.type.Types.BOOL;
import static java.time.ZoneOffset.UTC;

import com.google.common.base.Ascii;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Scan;
import dev.belfry.api.Setting;
import dev.belfry.sql.catalog.SearchPath;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.TextContext;
import dev.belfry.sql.spi.type.TimePrinter;
import dev.belfry.sql.spi.type.Zones;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;

/** A session's setting, with its default and the spellings that it takes. */
enum SessionSetting {
  APPLICATION_NAME("application_name", "", true, (name, value) -> value),
  ARRAY_NULLS("array_nulls", "on", false, only("on", "on|true")),
  BYTEA_OUTPUT("bytea_output", "hex", false, choice("hex", "escape")),
  CHECK_FUNCTION_BODIES("check_function_bodies", "on", false, onOrOff()),
  CLIENT_ENCODING("client_encoding", "UTF8", true, SessionSetting::encoding),
  CLIENT_MIN_MESSAGES("client_min_messages", "notice", false, SessionSetting::messageLevel),
  DATE_STYLE("DateStyle", "ISO, MDY", true, (name, value) -> DateStyles.merge("ISO, MDY", value)),
  DEFAULT_ISOLATION(
      "default_transaction_isolation", "read committed", false, SessionSetting::isolation),
  DEFAULT_DEFERRABLE("default_transaction_deferrable", "off", false, onOrOff()),
  DEFAULT_TABLE_ACCESS_METHOD("default_table_access_method", "heap", false, only("heap", "heap")),
  DEFAULT_TABLESPACE("default_tablespace", "", false, only("", "|pg_default")),
  DEFAULT_READ_ONLY("default_transaction_read_only", "off", true, onOrOff()),
  ENABLE_BITMAPSCAN("enable_bitmapscan", "on", false, onOrOff()),
  ENABLE_HASHAGG("enable_hashagg", "on", false, onOrOff()),
  ENABLE_HASHJOIN("enable_hashjoin", "on", false, onOrOff()),
  ENABLE_INDEXJOIN("enable_indexjoin", "on", false, onOrOff()),
  ENABLE_INDEXONLYSCAN("enable_indexonlyscan", "on", false, onOrOff()),
  ENABLE_INDEXSCAN("enable_indexscan", "on", false, onOrOff()),
  ENABLE_MATERIAL("enable_material", "on", false, onOrOff()),
  ENABLE_MEMOIZE("enable_memoize", "on", false, onOrOff()),
  ENABLE_MERGEJOIN("enable_mergejoin", "on", false, onOrOff()),
  ENABLE_NESTLOOP("enable_nestloop", "on", false, onOrOff()),
  ENABLE_SEQSCAN("enable_seqscan", "on", false, onOrOff()),
  ENABLE_SORT("enable_sort", "on", false, onOrOff()),
  EXTRA_FLOAT_DIGITS("extra_float_digits", "1", false, integer(-15, 3)),
  IDLE_IN_TRANSACTION_TIMEOUT("idle_in_transaction_session_timeout", "0", false, timeLimit()),
  IN_HOT_STANDBY("in_hot_standby", "off", true, unchangeable()),
  INTEGER_DATETIMES("integer_datetimes", "on", true, unchangeable()),
  INTERVAL_STYLE(
      "IntervalStyle",
      "postgres",
      true,
      choice("postgres", "postgres_verbose", "sql_standard", "iso_8601")),
  IS_SUPERUSER("is_superuser", "off", true, unchangeable()),
  JIT("jit", "off", false, onOrOff()),
  LC_MONETARY("lc_monetary", "C", false, only("C", "c|posix")),
  LC_NUMERIC("lc_numeric", "C", false, only("C", "c|posix")),
  LC_TIME("lc_time", "C", false, only("C", "c|posix")),
  LOCK_TIMEOUT("lock_timeout", "0", false, timeLimit()),
  MAX_IDENTIFIER_LENGTH("max_identifier_length", "63", false, unchangeable()),
  MAX_INDEX_KEYS("max_index_keys", "32", false, unchangeable()),
  MAX_PREPARED_TRANSACTIONS("max_prepared_transactions", "0", false, unchangeable()),
  PASSWORD_ENCRYPTION(
      "password_encryption", "scram-sha-256", false, only("scram-sha-256", "scram-sha-256")),
  PLPGSQL_CHECK_ASSERTS("plpgsql.check_asserts", "on", false, onOrOff()),
  PLPGSQL_EXTRA_ERRORS("plpgsql.extra_errors", "none", false, only("none", "none")),
  PLPGSQL_VARIABLE_CONFLICT("plpgsql.variable_conflict", "error", false, only("error", "error")),
  ROLE("role", "none", false, (name, value) -> value),
  ROW_SECURITY("row_security", "on", false, onOrOff()),
  SCAN_WORKERS("belfry.scan_workers", "0", false, integer(0, Scan.MAX_WORKERS)),
  SEARCH_PATH("search_path", "\"$user\", public", false, (name, value) -> {
    var unused = SearchPath.parse(value, "");
    return value;
  }),
  SERVER_ENCODING("server_encoding", "UTF8", true, unchangeable()),
  SERVER_VERSION("server_version", "18.0 (Belfry)", true, unchangeable()),
  SERVER_VERSION_NUM("server_version_num", "180000", false, unchangeable()),
  SESSION_AUTHORIZATION("session_authorization", "", true, (name, value) -> value),
  SESSION_REPLICATION_ROLE(
      "session_replication_role", "origin", false, choice("origin", "replica", "local")),
  STANDARD_STRINGS("standard_conforming_strings", "on", true, only("on", "on|true")),
  STATEMENT_TIMEOUT("statement_timeout", "0", false, timeLimit()),
  SYNCHRONIZE_SEQSCANS("synchronize_seqscans", "on", false, onOrOff()),
  SYNCHRONOUS_COMMIT("synchronous_commit", "on", false, SessionSetting::synchronous),
  TIME_ZONE("TimeZone", "UTC", true, SessionSetting::zoneName),
  TRANSACTION_TIMEOUT("transaction_timeout", "0", false, timeLimit()),
  TRANSFORM_NULL_EQUALS("transform_null_equals", "off", false, only("off", "off|false")),
  XML_OPTION("xmloption", "content", false, choice("content", "document")),
  WORK_MEM("work_mem", heapShare(8), false, SessionSetting::workMemory),

  // What tunes PostgreSQL's planner or memory changes no answer, and is only kept.
  CONSTRAINT_EXCLUSION(
      "constraint_exclusion", "partition", false, choice("partition", "on", "off")),
  CPU_TUPLE_COST("cpu_tuple_cost", "0.01", false, plannerCost()),
  CURSOR_TUPLE_FRACTION("cursor_tuple_fraction", "0.1", false, plannerCost()),
  DEADLOCK_TIMEOUT("deadlock_timeout", "1s", false, timeLimit()),
  DEFAULT_STATISTICS_TARGET("default_statistics_target", "100", false, integer(1, 10_000)),
  EFFECTIVE_CACHE_SIZE("effective_cache_size", "4GB", false, byteSize()),
  ENABLE_PARTITION_PRUNING("enable_partition_pruning", "on", false, onOrOff()),
  ENABLE_PARTITIONWISE_AGGREGATE("enable_partitionwise_aggregate", "off", false, onOrOff()),
  ENABLE_PARTITIONWISE_JOIN("enable_partitionwise_join", "off", false, onOrOff()),
  ESCAPE_STRING_WARNING("escape_string_warning", "on", false, onOrOff()),
  FROM_COLLAPSE_LIMIT("from_collapse_limit", "8", false, integer(1, Integer.MAX_VALUE)),
  JOIN_COLLAPSE_LIMIT("join_collapse_limit", "8", false, integer(1, Integer.MAX_VALUE)),
  LC_MESSAGES("lc_messages", "C", false, only("C", "c|posix|en_.*")),
  MAINTENANCE_WORK_MEM("maintenance_work_mem", "64MB", false, byteSize()),
  MAX_PARALLEL_MAINTENANCE_WORKERS(
      "max_parallel_maintenance_workers", "2", false, integer(0, 1024)),
  MAX_PARALLEL_WORKERS_PER_GATHER("max_parallel_workers_per_gather", "2", false, integer(0, 1024)),
  PLAN_CACHE_MODE(
      "plan_cache_mode", "auto", false, choice("auto", "force_generic_plan", "force_custom_plan")),
  RANDOM_PAGE_COST("random_page_cost", "4", false, plannerCost()),
  SEQ_PAGE_COST("seq_page_cost", "1", false, plannerCost()),
  TEMP_BUFFERS("temp_buffers", "8MB", false, byteSize());

  /** A session keeps its values without a reservation. */
  private static final int MAX_VALUE_CHARS = 4096;

  private static final Map<String, SessionSetting> BY_LOWER_CASE = byLowerCase();

  private static final long MIN_WORK_BYTES = 64 << 10;
  private static final Pattern HOURS = Pattern.compile("[+-]?\\d{1,2}(\\.\\d{1,9})?");

  final String spelling;
  final String defaultValue;

  /** Whether a client is told of each change. */
  final boolean isReported;

  @SuppressWarnings("ImmutableEnumChecker") // each is a function without state
  private final BinaryOperator<String> normalizer;

  SessionSetting(
      String spelling, String defaultValue, boolean isReported, BinaryOperator<String> normalizer) {
    this.spelling = spelling;
    this.defaultValue = defaultValue;
    this.isReported = isReported;
    this.normalizer = normalizer;
  }

  static Optional<SessionSetting> find(String name) {
    return Optional.ofNullable(BY_LOWER_CASE.get(Ascii.toLowerCase(name)));
  }

  private static Map<String, SessionSetting> byLowerCase() {
    Map<String, SessionSetting> all = new HashMap<>();
    for (SessionSetting one : values()) {
      all.put(Ascii.toLowerCase(one.spelling), one);
    }
    return all;
  }

  /** The value as it is shown. Fails if this setting cannot have it. */
  String normalize(String value) {
    if (value.length() > MAX_VALUE_CHARS) {
      throw SqlError.LIMIT_EXCEEDED.because("a value of %s has at most %d characters, not %d"
          .formatted(spelling, MAX_VALUE_CHARS, value.length()));
    }
    return normalizer.apply(spelling, value);
  }

  boolean isFixed() {
    try {
      var unused = normalize(defaultValue);
      return false;
    } catch (BelfryException refused) {
      return true;
    }
  }

  Duration asDuration(String value) {
    return Setting.duration(spelling, defaultValue, "").parse(value);
  }

  static long asBytes(String value) {
    return Setting.bytes("work_mem", "", MIN_WORK_BYTES, "").parse(value);
  }

  /** A bare number is hours east, as in SQL; anything else is a name or in POSIX's sense. */
  static ZoneId asZone(String value) {
    boolean isHours = HOURS.matcher(value).matches() && Math.abs(Double.parseDouble(value)) <= 18;
    return isHours
        ? ZoneOffset.ofTotalSeconds((int) (Double.parseDouble(value) * 3600))
        : Zones.named(value);
  }

  static String isolation(String name, String value) {
    return Setting.choice(
            name,
            List.of("read committed", "read uncommitted", "repeatable read", "serializable"),
            "")
        .parse(value);
  }

  static String flag(String name, String value) {
    try {
      return (Boolean) BOOL.parse(value, TextContext.in(UTC)) ? "on" : "off";
    } catch (BelfryException e) {
      throw SqlError.BAD_PARAMETER.because(name + " is on or off, not " + quote(value));
    }
  }

  private static String messageLevel(String name, String value) {
    List<String> levels = List.of(
        "debug5", "debug4", "debug3", "debug2", "debug1", "debug", "log", "info", "notice",
        "warning", "error");
    return Setting.choice(name, levels, "").parse(value);
  }

  private static String synchronous(String name, String value) {
    return value.matches("(?i)local|remote_write|remote_apply") ? "on" : flag(name, value);
  }

  /** SQL_ASCII asks for no conversion, which is what every client gets. */
  private static String encoding(String name, String value) {
    return Ascii.equalsIgnoreCase(value, "SQL_ASCII")
        ? "SQL_ASCII"
        : only("UTF8", "'?(utf-?8|unicode)'?").apply(name, value);
  }

  private static String timeout(String name, String value) {
    long millis = Setting.duration(name, "0", "").parse(value).toMillis();
    if (millis == 0) {
      return "0";
    }
    return millis % 1000 != 0
        ? millis + "ms"
        : millis % 60_000 != 0 ? millis / 1000 + "s" : millis / 60_000 + "min";
  }

  private static String zoneName(String name, String value) {
    String id = asZone(value).getId();
    if (HOURS.matcher(value).matches()) {
      String east = TimePrinter.offset(ZoneOffset.of(id).getTotalSeconds());
      return "<" + east + ">" + (east.startsWith("-") ? "+" : "-") + east.substring(1);
    }
    return Ascii.equalsIgnoreCase(id, value) ? id : Ascii.toUpperCase(value);
  }

  /** A bare number is kilobytes, as in PostgreSQL. */
  private static String workMemory(String name, String value) {
    String size = size(name, value);
    if (asBytes(size) > asBytes(heapShare(2))) {
      throw SqlError.BAD_PARAMETER.because(
          name + " is at most " + heapShare(2) + ", half the heap");
    }
    return size;
  }

  private static String size(String name, String value) {
    String size = value.matches("\\d+") ? value + "kB" : value;
    var unused = Setting.bytes(name, "", 0, "").parse(size);
    return size;
  }

  private static String cost(String name, String value) {
    if (!value.matches("\\d*\\.?\\d+")) {
      throw SqlError.BAD_PARAMETER.because(name + " is a number from 0 up, not " + quote(value));
    }
    return value;
  }

  private static String fixed(String name, String value) {
    throw SqlError.FIXED_SETTING.because(name + " cannot be changed");
  }

  // A new JVM makes a class for each method reference that is written, so the common ones are
  // shared.

  private static BinaryOperator<String> onOrOff() {
    return SessionSetting::flag;
  }

  private static BinaryOperator<String> unchangeable() {
    return SessionSetting::fixed;
  }

  private static BinaryOperator<String> timeLimit() {
    return SessionSetting::timeout;
  }

  private static BinaryOperator<String> plannerCost() {
    return SessionSetting::cost;
  }

  private static BinaryOperator<String> byteSize() {
    return SessionSetting::size;
  }

  private static BinaryOperator<String> integer(int min, int max) {
    return (name, value) ->
        Setting.integer(name, min, min, max, "").parse(value).toString();
  }

  private static BinaryOperator<String> choice(String... choices) {
    return (name, value) -> Setting.choice(name, List.of(choices), "").parse(value);
  }

  private static BinaryOperator<String> only(String shown, String spellings) {
    return (name, value) -> {
      if (!value.matches("(?i)" + spellings)) {
        throw SqlError.NOT_SUPPORTED.because(
            "%s %s is not supported; only %s is".formatted(name, quote(value), shown));
      }
      return shown;
    };
  }

  private static String heapShare(int divisor) {
    return Math.max(1, (Runtime.getRuntime().maxMemory() >> 20) / divisor) + "MB";
  }
}
