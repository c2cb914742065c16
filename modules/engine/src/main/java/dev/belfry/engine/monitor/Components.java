package dev.belfry.engine.monitor;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Health;
import dev.belfry.api.Report;
import dev.belfry.api.SqlState;
import dev.belfry.api.StatusSource;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;

/** The components outside the engine that report their status. Thread-safe. */
public final class Components {
  /** The name under which the engine gives its own verdict. */
  public static final String ENGINE = "engine";

  /** Has an identity, so that closing twice cannot remove the same source once it is back. */
  private final class Entry implements StatusSource.Registration {
    final String name;
    final StatusSource source;

    Entry(String name, StatusSource source) {
      this.name = name;
      this.source = source;
    }

    Components owner() {
      return Components.this;
    }

    Health health() {
      try {
        return Objects.requireNonNull(source.health());
      } catch (RuntimeException | LinkageError e) {
        return Health.degraded("it failed to report");
      }
    }

    @Override
    public void close() {
      entries.remove(name, this);
    }
  }

  private final Map<String, Entry> entries;

  public Components() {
    this.entries = new ConcurrentSkipListMap<>();
  }

  /** The same list, for another user to add to. */
  public Components(Components shared) {
    this.entries = shared.entries;
  }

  /** Removes what was added through this instance. */
  public void removeOwn() {
    entries.values().removeIf(entry -> entry.owner().equals(this));
  }

  public StatusSource.Registration add(String name, StatusSource source) {
    if (!name.matches("[a-z][a-z0-9_]{0,62}")) {
      throw new BelfryException(
          SqlState.INVALID_NAME,
          "a component's name is 1 to 63 of a-z, 0-9 and _, starting with a letter, not \"%s\""
              .formatted(name));
    }
    Entry entry = new Entry(name, source);
    if (name.equals(ENGINE) || entries.putIfAbsent(name, entry) != null) {
      throw new BelfryException(
          SqlState.IN_USE, "a component named \"%s\" already reports".formatted(name));
    }
    return entry;
  }

  /** Adds rows of component, health and reason. */
  public void addHealth(Report.Builder report) {
    for (Entry entry : entries.values()) {
      Health health = entry.health();
      report.row(entry.name, health.level(), health.reason());
    }
  }

  /** Adds rows of name and value. */
  public void addStatus(Report.Builder report) {
    for (Entry entry : entries.values()) {
      report.row(entry.name, entry.health().toString());
      try {
        entry
            .source
            .status()
            .forEach((name, value) -> report.row(
                entry.name + "_" + name,
                value instanceof Number || value instanceof Boolean
                    ? value
                    : String.valueOf(value)));
      } catch (RuntimeException | LinkageError e) {
        report.row(entry.name + "_failure", e.toString());
      }
    }
  }
}
