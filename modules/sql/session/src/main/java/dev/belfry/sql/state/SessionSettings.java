package dev.belfry.sql.state;

import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.base.Ascii;
import com.google.common.collect.Maps;
import dev.belfry.api.Belfry;
import dev.belfry.api.Report;
import dev.belfry.api.Reservation;
import dev.belfry.api.Session;
import dev.belfry.sql.catalog.Introspection;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.TextStyle;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One session's settings. A change passes at once to the engine's session, where that has it. */
public final class SessionSettings {
  /** The engine's settings of these names, with its prefix, are their defaults. */
  private static final List<SessionSetting> FROM_ENGINE = List.of(
      SessionSetting.LOCK_TIMEOUT,
      SessionSetting.STATEMENT_TIMEOUT,
      SessionSetting.SYNCHRONOUS_COMMIT);

  private static final String ENGINE_PREFIX = "belfry.";
  private static final Pattern CUSTOM_NAME =
      Pattern.compile("(?=.{1,255}$)[\\p{L}_][\\p{L}\\w$]*(\\.[\\p{L}_][\\p{L}\\w$]*)+");
  private static final Set<String> IDENTITY = Set.of("role", "session_authorization");
  private static final int MAX_CUSTOM = 1000;
  private static final int MAX_CUSTOM_CHARS = 1 << 20;

  /**
   * What has been set. Immutable, so that a rollback goes back to an earlier one.
   *
   * @param lasting what outlives the transaction
   * @param current that, and what SET LOCAL has changed
   */
  record State(Map<String, String> lasting, Map<String, String> current) {
    static final State UNSET = new State(Map.of(), Map.of());

    /** The record and its two maps. */
    private static final int OWN_BYTES = 384;

    /** What a name and its entry take, as so many characters. */
    private static final int ENTRY_CHARS = 96;

    long heapBytes() {
      long characters = 0;
      for (Map<String, String> values : List.of(lasting, current)) {
        for (String value : values.values()) {
          characters += value.length() + ENTRY_CHARS;
        }
      }
      return OWN_BYTES + Character.BYTES * characters;
    }
  }

  /** All the values of one moment, for another session to work with. */
  public record Copy(Map<String, String> defaults, Map<String, String> set) {}

  /** Who the session is, and may become. */
  public interface Identity {
    boolean isSuperuser();

    /**
     * Fails unless {@code role} or {@code session_authorization} may have a value. Null is the
     * default.
     */
    void checkMaySet(String setting, @Nullable String role);
  }

  private final Identity identity;
  private final Belfry belfry;
  private final Session session;
  private final boolean governs;
  private final Reservation memory;

  /** By name. A custom setting that has ever been set is here too, as in PostgreSQL. */
  private final Map<String, String> defaults = new HashMap<>();

  private State state = State.UNSET;
  private ZoneId zone = ZoneOffset.UTC;
  private TextStyle style = TextStyle.DEFAULT;
  private Duration lockTimeout = Duration.ZERO;
  private Duration idleTimeout = Duration.ZERO;
  private Duration transactionTimeout = Duration.ZERO;
  private String user = "";
  private long workMemory;
  private boolean mayHaveChanged;
  private @Nullable Copy lastCopy;
  private final Map<SessionSetting, String> reported = new EnumMap<>(SessionSetting.class);

  /** Only with {@code governs} do they decide the session's own options. */
  public SessionSettings(
      Belfry belfry, Session session, String user, Identity identity, boolean governs) {
    this.governs = governs;
    this.identity = identity;
    this.belfry = belfry;
    this.session = session;
    memory = session.reserve("the session's settings");
    defaults.put(SessionSetting.SESSION_AUTHORIZATION.spelling, user);
    Map<String, String> given = belfry.settings().asMap();
    for (SessionSetting setting : FROM_ENGINE) {
      defaultTo(setting, given.get(ENGINE_PREFIX + setting.spelling));
    }
    defaultTo(SessionSetting.SCAN_WORKERS, given.get(SessionSetting.SCAN_WORKERS.spelling));
    apply();
  }

  public ZoneId zone() {
    return zone;
  }

  public TextStyle style() {
    return style;
  }

  /** The role that has been set, or else the session's user. */
  public String user() {
    return user;
  }

  public String searchPath() {
    return get(SessionSetting.SEARCH_PATH);
  }

  public long workMemory() {
    return workMemory;
  }

  public Duration lockTimeout() {
    return lockTimeout;
  }

  Duration idleTimeout() {
    return idleTimeout;
  }

  Duration transactionTimeout() {
    return transactionTimeout;
  }

  /** A setting of the session or of the engine. */
  public String get(String name) {
    String key = Ascii.toLowerCase(name);
    if (isCustom(key) && defaults.containsKey(key)) {
      return state.current().getOrDefault(key, defaults.get(key));
    }
    return SessionSetting.find(name).map(this::get).orElseGet(() -> engineSetting(name));
  }

  /** The name as it is shown. */
  public static String spellingOf(String name) {
    return SessionSetting.find(name).map(setting -> setting.spelling).orElse(name);
  }

  /** All the settings of session and engine. */
  public Map<String, String> all() {
    Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    all.putAll(engineSettings());
    for (SessionSetting setting : SessionSetting.values()) {
      all.put(setting.spelling, get(setting));
    }
    return all;
  }

  /** The same with all that is known of each. */
  public List<Introspection.SettingState> describe() {
    List<Introspection.SettingState> all = new ArrayList<>();
    for (SessionSetting setting : SessionSetting.values()) {
      all.add(new Introspection.SettingState(
          setting.spelling,
          get(setting),
          defaults.getOrDefault(setting.spelling, setting.defaultValue),
          setting.defaultValue,
          setting.isFixed(),
          state.current().containsKey(setting.spelling) ? "session" : "default",
          ""));
    }
    Report engine = belfry.management().settings();
    for (int row = 0; row < engine.rows().size(); row++) {
      String name = String.valueOf(engine.get(row, "name"));
      String value = String.valueOf(engine.get(row, "value"));
      if (SessionSetting.find(name).isEmpty()) {
        all.add(new Introspection.SettingState(
            name,
            value,
            value,
            String.valueOf(engine.get(row, "default")),
            true,
            "default",
            String.valueOf(engine.get(row, "description"))));
      }
    }
    all.sort(Comparator.comparing(Introspection.SettingState::name, String.CASE_INSENSITIVE_ORDER));
    return all;
  }

  /** Sets the value that RESET goes back to. */
  public void setDefault(String name, String value) {
    if (isCustom(name)) {
      defaults.put(declared(name), checkedCustom(name, value));
    } else {
      checkIdentity(settable(name).spelling, value);
      defaultTo(settable(name), value);
      apply();
    }
  }

  /** A null value is the default. */
  public void set(String name, @Nullable String value, boolean local) {
    String key = isCustom(name) ? declared(name) : settable(name).spelling;
    checkIdentity(key, value);
    if (key.equals(SessionSetting.SESSION_AUTHORIZATION.spelling)) {
      set(SessionSetting.ROLE.spelling, null, local);
    }
    String shown = value == null ? null : normalize(name, value);
    State changed = new State(
        local ? state.lasting() : with(state.lasting(), key, shown),
        with(state.current(), key, shown));
    if (isCustom(name)) {
      memory.resize(Math.max(memory.bytes(), changed.heapBytes()));
    }
    restore(changed);
  }

  /** A value as it would be shown. Fails if the setting cannot have it. */
  public String normalize(String name, String value) {
    if (isCustom(name)) {
      return checkedCustom(name, value);
    }
    SessionSetting setting = settable(name);
    String shown = setting.normalize(value);
    return setting == SessionSetting.DATE_STYLE ? DateStyles.merge(get(setting), value) : shown;
  }

  /** The same instance while nothing changes. */
  public Copy copy() {
    if (lastCopy == null
        || !lastCopy.defaults.equals(defaults)
        || !lastCopy.set.equals(state.current())) {
      lastCopy = new Copy(Map.copyOf(defaults), state.current());
    }
    return lastCopy;
  }

  /** Takes on another session's values, its identity included, without a check. */
  public void become(Copy other) {
    defaults.clear();
    defaults.putAll(other.defaults);
    state = new State(other.set, other.set);
    apply();
  }

  /** Resets all but who the session is. */
  public void resetAll() {
    restore(new State(
        Map.copyOf(Maps.filterKeys(state.lasting(), IDENTITY::contains)),
        Map.copyOf(Maps.filterKeys(state.current(), IDENTITY::contains))));
  }

  /** The settings that clients follow and that have changed since the last call; at first all. */
  public Map<String, String> takeChanged() {
    boolean wasOnFollower = "on".equals(reported.get(SessionSetting.IN_HOT_STANDBY));
    if (!mayHaveChanged && (!wasOnFollower || session.isOnFollower())) {
      return Map.of();
    }
    mayHaveChanged = false;
    Map<String, String> changed = new LinkedHashMap<>();
    for (SessionSetting setting : SessionSetting.values()) {
      String value = get(setting);
      if (setting.isReported && !value.equals(reported.put(setting, value))) {
        changed.put(setting.spelling, value);
      }
    }
    return changed;
  }

  String get(SessionSetting setting) {
    if (setting == SessionSetting.IN_HOT_STANDBY) {
      return session.isOnFollower() ? "on" : "off";
    }
    if (setting == SessionSetting.IS_SUPERUSER) {
      return identity.isSuperuser() ? "on" : "off";
    }
    String set = state.current().get(setting.spelling);
    return set != null ? set : defaults.getOrDefault(setting.spelling, setting.defaultValue);
  }

  State state() {
    return state;
  }

  void restore(State earlier) {
    if (!earlier.current().equals(state.current()) || !earlier.lasting().equals(state.lasting())) {
      state = earlier;
      apply();
    }
  }

  void dropLocal() {
    restore(new State(state.lasting(), state.lasting()));
  }

  private void apply() {
    zone = SessionSetting.asZone(get(SessionSetting.TIME_ZONE));
    style = TextStyle.of(
        get(SessionSetting.DATE_STYLE),
        get(SessionSetting.INTERVAL_STYLE),
        get(SessionSetting.BYTEA_OUTPUT),
        Integer.parseInt(get(SessionSetting.EXTRA_FLOAT_DIGITS)));
    workMemory = SessionSetting.asBytes(get(SessionSetting.WORK_MEM));
    lockTimeout = duration(SessionSetting.LOCK_TIMEOUT);
    idleTimeout = duration(SessionSetting.IDLE_IN_TRANSACTION_TIMEOUT);
    transactionTimeout = duration(SessionSetting.TRANSACTION_TIMEOUT);
    String authorized = get(SessionSetting.SESSION_AUTHORIZATION);
    user = get(SessionSetting.ROLE).equals("none") ? authorized : get(SessionSetting.ROLE);
    if (!governs) {
      return;
    }
    session.setLockTimeout(lockTimeout);
    session.setStatementTimeout(duration(SessionSetting.STATEMENT_TIMEOUT));
    session.setSynchronousCommit(get(SessionSetting.SYNCHRONOUS_COMMIT).equals("on"));
    session.setScanWorkers(Integer.parseInt(get(SessionSetting.SCAN_WORKERS)));
    String application = get(SessionSetting.APPLICATION_NAME);
    session.setLabel(application.isEmpty() ? authorized : authorized + " (" + application + ")");
    mayHaveChanged = true;
  }

  private void checkIdentity(String setting, @Nullable String value) {
    if (IDENTITY.contains(setting)) {
      identity.checkMaySet(setting, value);
    } else if (setting.equals("session_replication_role") && !identity.isSuperuser()) {
      throw SqlError.NOT_PERMITTED.because("only an administrator may set " + setting);
    }
  }

  private Duration duration(SessionSetting setting) {
    return setting.asDuration(get(setting));
  }

  private void defaultTo(SessionSetting setting, @Nullable String value) {
    if (value != null) {
      defaults.put(setting.spelling, setting.normalize(value));
    }
  }

  private SessionSetting settable(String name) {
    return SessionSetting.find(name).orElseThrow(() -> {
      String value = engineSetting(name);
      return SqlError.FIXED_SETTING.because(
          "%s is %s for the whole engine, and no session can set it".formatted(name, value));
    });
  }

  private String engineSetting(String name) {
    String value = engineSettings().get(name);
    if (value == null) {
      throw SqlError.UNKNOWN_OBJECT.because("there is no setting " + quote(name));
    }
    return value;
  }

  private Map<String, String> engineSettings() {
    Report report = belfry.management().settings();
    Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (int row = 0; row < report.rows().size(); row++) {
      values.put(String.valueOf(report.get(row, "name")), String.valueOf(report.get(row, "value")));
    }
    return values;
  }

  /** An application's own, such as {@code app.user_id}. */
  private static boolean isCustom(String name) {
    return name.contains(".")
        && !Ascii.toLowerCase(name).startsWith(ENGINE_PREFIX)
        && SessionSetting.find(name).isEmpty();
  }

  private String declared(String name) {
    String key = Ascii.toLowerCase(name);
    if (!defaults.containsKey(key)) {
      if (!CUSTOM_NAME.matcher(key).matches()) {
        throw SqlError.BAD_NAME.because(quote(name) + " is no name for a setting");
      } else if (defaults.size() >= MAX_CUSTOM) {
        throw SqlError.LIMIT_EXCEEDED.because("a session has at most " + MAX_CUSTOM + " settings");
      }
      defaults.put(key, "");
    }
    return key;
  }

  private static String checkedCustom(String name, String value) {
    if (value.length() > MAX_CUSTOM_CHARS) {
      throw SqlError.LIMIT_EXCEEDED.because(
          "a value of " + quote(name) + " has at most " + MAX_CUSTOM_CHARS + " characters");
    }
    return value;
  }

  private static Map<String, String> with(
      Map<String, String> values, String name, @Nullable String value) {
    Map<String, String> changed = new HashMap<>(values);
    changed.compute(name, (key, old) -> value);
    return changed;
  }
}
