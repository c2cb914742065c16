package dev.belfry.engine.management;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Cluster;
import dev.belfry.api.Health;
import dev.belfry.api.Management;
import dev.belfry.api.Report;
import dev.belfry.api.Session;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import dev.belfry.api.StatusSource;
import dev.belfry.engine.catalog.Catalog;
import dev.belfry.engine.monitor.Components;
import dev.belfry.engine.plugins.IndexSlot;
import dev.belfry.engine.session.Sessions;
import dev.belfry.engine.settings.EngineSettings;
import dev.belfry.notify.NotifyHub;
import dev.belfry.spi.io.Directory;
import dev.belfry.spi.io.DiskErrors;
import dev.belfry.storage.commit.Storage;
import dev.belfry.storage.directory.DataDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers the parts' reports, and passes an operator's actions on to them. */
public record EngineManagement(
    DataDirectory directory,
    EngineSettings owner,
    IndexSlot index,
    NotifyHub hub,
    Sessions open,
    SlotManagement swaps,
    Components components,
    Optional<Cluster> cluster)
    implements Management {

  /** The same, except that it knows which status sources it has added. */
  public EngineManagement forAnotherUser() {
    return new EngineManagement(
        directory, owner, index, hub, open, swaps, new Components(components), cluster);
  }

  @Override
  public Report status() {
    Report.Builder report = Report.builder("name", "value");
    report.row("directory", directory.location());
    boolean vacant = index.plugin().isEmpty();
    report.row(
        "state",
        vacant
            ? "waiting: " + index.unavailable().getMessage()
            : index.latest().fault().map(fault -> "read only: " + fault).orElse("serving"));
    report.row("health", ownHealth().toString());
    report.row("sessions", (long) open.count());
    if (!vacant) {
      index.run(storage -> storage.statistics().forEach(report::row));
    }
    components.addStatus(report);
    return report.build();
  }

  @Override
  public Report health() {
    Health own = ownHealth();
    Report.Builder report = Report.builder("component", "health", "reason");
    components.addHealth(report.row(Components.ENGINE, own.level(), own.reason()));
    return report.build();
  }

  private Health ownHealth() {
    if (index.plugin().isEmpty()) {
      return Health.down("no index plugin serves");
    }
    if (index.latest().fault().isPresent()) {
      return Health.down("read only after a fault");
    }
    if (hub.slots().stream().anyMatch(slot -> slot.plugin().isEmpty())) {
      return Health.down("a notify plugin is missing");
    }
    return hub.usage() < 0.5 ? Health.up() : Health.degraded("the queue is over half full");
  }

  @Override
  public StatusSource.Registration addStatus(String component, StatusSource source) {
    return components.add(component, source);
  }

  @Override
  public Report commitLatency() {
    Report.Builder report = Report.builder("kind", "seconds", "commits", "total_seconds");
    open.rowCommits.addBuckets("rows", report);
    open.notifyCommits.addBuckets("notify", report);
    return report.build();
  }

  @Override
  public Report settings() {

    return owner.report();
  }

  @Override
  public Report changeSettings(Settings values) {
    return owner.set(values.asMap());
  }

  @Override
  public Report resetSettings(String... keys) {
    return owner.reset(List.of(keys));
  }

  @Override
  public Report sessions() {
    return open.report();
  }

  @Override
  public Report advisoryLocks() {
    return open.advisoryLocks();
  }

  @Override
  public Report listeners() {
    return withDatabaseNames(hub.listeners());
  }

  @Override
  public Report slowestListeners(int limit) {
    Report slowest = withDatabaseNames(hub.slowestListeners(checked(limit)));
    Report.Builder report = Report.builder(
        Stream.concat(slowest.columns().stream(), Stream.of("label")).toArray(String[]::new));
    for (List<@Nullable Object> row : slowest.rows()) {
      String label = row.get(0) instanceof Integer session ? open.labelOf(session) : "";
      report.row(Stream.concat(row.stream(), Stream.of(label)).toArray());
    }
    return report.build();
  }

  @Override
  public Report channels() {
    return withDatabaseNames(hub.channels());
  }

  @Override
  public Report busiestChannels(int limit) {
    return withDatabaseNames(hub.busiestChannels(checked(limit)));
  }

  @Override
  public Report notifyStatus() {
    return hub.status();
  }

  @Override
  public double queueUsage() {
    return hub.usage();
  }

  @Override
  public Report plugins() {
    return swaps.report();
  }

  @Override
  public String pluginInUse(String slot) {
    return swaps.inUse(slot);
  }

  @Override
  public void usePlugin(String slot, String name, DoubleConsumer progress) {
    swaps.use(slot, name, progress);
  }

  @Override
  public boolean cancel(int sessionId) {
    return withSession(sessionId, Session::cancel);
  }

  @Override
  public boolean disconnect(int sessionId) {
    return withSession(sessionId, Session::close);
  }

  @Override
  public void checkpoint() {
    index.run(Storage::checkpoint);
  }

  @Override
  public void compact() {
    index.run(Storage::compact);
  }

  @Override
  public void backup(Path target) {
    try {
      Directory copy = Directory.of(target);
      index.run(storage -> storage.backup(copy, directory.manifest()));
    } catch (IOException e) {
      throw DiskErrors.failed("back up to " + target, e);
    }
  }

  /** The hub knows databases by id. Rows of one that has been dropped are left out. */
  private Report withDatabaseNames(Report byId) {
    Map<Object, String> names = new HashMap<>();
    Catalog.of(index.latest()).databases().forEach(entry -> names.put(entry.id(), entry.name()));
    int position = byId.columns().indexOf("database_id");
    String[] columns = byId.columns().toArray(String[]::new);
    columns[position] = "database";
    Report.Builder report = Report.builder(columns);
    for (List<@Nullable Object> row : byId.rows()) {
      @Nullable Object[] values = row.toArray();
      values[position] = names.get(row.get(position));
      if (values[position] != null) {
        report.row(values);
      }
    }
    return report.build();
  }

  private static int checked(int limit) {
    if (limit < 0) {
      throw new BelfryException(SqlState.INVALID_PARAMETER, "a limit is 0 or more, not " + limit);
    }
    return limit;
  }

  private boolean withSession(int sessionId, Consumer<Session> action) {
    Optional<Session> session = open.find(sessionId);
    session.ifPresent(action);
    return session.isPresent();
  }
}
