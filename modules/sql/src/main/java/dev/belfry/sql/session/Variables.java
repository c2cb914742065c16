package dev.belfry.sql.session;

import static dev.belfry.sql.error.Failure.quote;

import dev.belfry.api.Belfry;
import dev.belfry.api.Report;
import dev.belfry.api.Session;
import dev.belfry.sql.error.Failure;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One session's settings. A change passes at once to the engine's session, where that has it. */
public final class Variables {
  /** The engine's settings of these names, with its prefix, are their defaults. */
  private static final List<Variable> FROM_ENGINE =
      List.of(Variable.LOCK_TIMEOUT, Variable.STATEMENT_TIMEOUT, Variable.SYNCHRONOUS_COMMIT);

  private static final String ENGINE_PREFIX = "belfry.";

  /**
   * What has been set. Immutable, so that a rollback goes back to an earlier one.
   *
   * @param lasting what outlives the transaction
   * @param current that, and what SET LOCAL has changed
   */
  record State(Map<Variable, String> lasting, Map<Variable, String> current) {
    static final State UNSET = new State(Map.of(), Map.of());
  }

  private final Belfry belfry;
  private final Session session;
  private final Map<Variable, String> defaults = new EnumMap<>(Variable.class);
  private State state = State.UNSET;
  private ZoneId zone = ZoneOffset.UTC;
  private Duration lockTimeout = Duration.ZERO;
  private long workMemory;
  private boolean mayHaveChanged;
  private final Map<Variable, String> reported = new EnumMap<>(Variable.class);

  public Variables(Belfry belfry, Session session, String user, boolean administrator) {
    this.belfry = belfry;
    this.session = session;
    defaults.put(Variable.SESSION_AUTHORIZATION, user);
    defaults.put(Variable.IS_SUPERUSER, administrator ? "on" : "off");
    Map<String, String> given = belfry.settings().asMap();
    for (Variable variable : FROM_ENGINE) {
      defaultTo(variable, given.get(ENGINE_PREFIX + variable.spelling));
    }
    defaultTo(Variable.SCAN_WORKERS, given.get(Variable.SCAN_WORKERS.spelling));
    apply();
  }

  public ZoneId zone() {
    return zone;
  }

  public long workMemory() {
    return workMemory;
  }

  public Duration lockTimeout() {
    return lockTimeout;
  }

  /** A setting of the session or of the engine. */
  public String get(String name) {
    return Variable.find(name).map(this::get).orElseGet(() -> engineSetting(name));
  }

  /** The name as it is shown. */
  public static String spellingOf(String name) {
    return Variable.find(name).map(variable -> variable.spelling).orElse(name);
  }

  /** All the settings of session and engine. */
  public Map<String, String> all() {
    Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    all.putAll(engineSettings());
    for (Variable variable : Variable.values()) {
      all.put(variable.spelling, get(variable));
    }
    return all;
  }

  /** Sets the value that RESET goes back to. */
  public void setDefault(String name, String value) {
    defaultTo(settable(name), value);
    apply();
  }

  /** A null value is the default. */
  public void set(String name, @Nullable String value, boolean local) {
    Variable variable = settable(name);
    String shown = value == null ? null : variable.normalize(value);
    restore(new State(
        local ? state.lasting() : with(state.lasting(), variable, shown),
        with(state.current(), variable, shown)));
  }

  public void resetAll() {
    restore(State.UNSET);
  }

  /** The settings that clients follow and that have changed since the last call; at first all. */
  public Map<String, String> takeChanged() {
    if (!mayHaveChanged) {
      return Map.of();
    }
    mayHaveChanged = false;
    Map<String, String> changed = new LinkedHashMap<>();
    for (Variable variable : Variable.values()) {
      String value = get(variable);
      if (variable.isReported && !value.equals(reported.put(variable, value))) {
        changed.put(variable.spelling, value);
      }
    }
    return changed;
  }

  String get(Variable variable) {
    String set = state.current().get(variable);
    return set != null ? set : defaults.getOrDefault(variable, variable.defaultValue);
  }

  State state() {
    return state;
  }

  void restore(State earlier) {
    if (!earlier.equals(state)) {
      state = earlier;
      apply();
    }
  }

  void dropLocal() {
    restore(new State(state.lasting(), state.lasting()));
  }

  private void apply() {
    zone = Variable.asZone(get(Variable.TIME_ZONE));
    workMemory = Variable.asBytes(get(Variable.WORK_MEM));
    lockTimeout = duration(Variable.LOCK_TIMEOUT);
    session.setLockTimeout(lockTimeout);
    session.setStatementTimeout(duration(Variable.STATEMENT_TIMEOUT));
    session.setSynchronousCommit(get(Variable.SYNCHRONOUS_COMMIT).equals("on"));
    session.setScanWorkers(Integer.parseInt(get(Variable.SCAN_WORKERS)));
    String application = get(Variable.APPLICATION_NAME);
    String user = get(Variable.SESSION_AUTHORIZATION);
    session.setLabel(application.isEmpty() ? user : user + " (" + application + ")");
    mayHaveChanged = true;
  }

  private Duration duration(Variable variable) {
    return variable.asDuration(get(variable));
  }

  private void defaultTo(Variable variable, @Nullable String value) {
    if (value != null) {
      defaults.put(variable, variable.normalize(value));
    }
  }

  private Variable settable(String name) {
    return Variable.find(name).orElseThrow(() -> {
      String value = engineSetting(name);
      return Failure.FIXED_SETTING.because(
          "%s is %s for the whole engine, and no session can set it".formatted(name, value));
    });
  }

  private String engineSetting(String name) {
    String value = engineSettings().get(name);
    if (value == null) {
      throw Failure.UNKNOWN_OBJECT.because("there is no setting " + quote(name));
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

  private static Map<Variable, String> with(
      Map<Variable, String> values, Variable variable, @Nullable String value) {
    Map<Variable, String> changed = new EnumMap<>(Variable.class);
    changed.putAll(values);
    changed.compute(variable, (key, old) -> value);
    return changed;
  }
}
