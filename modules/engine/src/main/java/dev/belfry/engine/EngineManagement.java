package dev.belfry.engine;

import dev.belfry.api.Management;
import dev.belfry.api.Report;
import dev.belfry.api.Session;
import dev.belfry.api.Setting;
import dev.belfry.api.Settings;
import dev.belfry.engine.commit.Storage;
import dev.belfry.engine.directory.DataDirectory;
import dev.belfry.engine.notify.NotifyHub;
import dev.belfry.engine.scan.Scanner;
import dev.belfry.engine.session.SessionOptions;
import dev.belfry.engine.session.Sessions;
import dev.belfry.engine.slot.Plugins;
import dev.belfry.engine.transaction.Services;
import dev.belfry.spi.Plugin;
import dev.belfry.spi.io.Directory;
import dev.belfry.spi.io.DiskErrors;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.stream.Stream;

/** Gathers the parts' reports, and passes an operator's actions on to them. */
record EngineManagement(
    DataDirectory directory,
    Settings given,
    Plugins candidates,
    IndexSlot index,
    NotifyHub hub,
    Sessions open,
    Swaps swaps)
    implements Management {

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
    report.row("sessions", (long) open.count());
    if (!vacant) {
      index.run(storage -> storage.statistics().forEach(report::row));
    }
    return report.build();
  }

  @Override
  public Report settings() {
    Map<String, Setting<?>> known = new TreeMap<>();
    Stream.concat(
            Stream.of(
                Choices.SETTINGS,
                SessionOptions.SETTINGS,
                Services.SETTINGS,
                Storage.SETTINGS,
                NotifyHub.settings(),
                Scanner.settings()),
            candidates.all(Plugin.class).stream().map(Plugin::settings))
        .flatMap(List::stream)
        .forEach(setting -> known.putIfAbsent(setting.key(), setting));
    Report.Builder report = Report.builder("name", "value", "default", "description");
    for (Setting<?> setting : known.values()) {
      String value = Choices.SETTINGS.contains(setting)
          ? swaps.inUse(Choices.slotOf(setting))
          : given.asMap().getOrDefault(setting.key(), setting.defaultText());
      report.row(setting.key(), value, setting.defaultText(), setting.description());
    }
    return report.build();
  }

  @Override
  public Report sessions() {
    return open.report();
  }

  @Override
  public Report listeners() {
    return hub.listeners();
  }

  @Override
  public Report channels() {
    return hub.channels();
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

  private boolean withSession(int sessionId, Consumer<Session> action) {
    Optional<Session> session = open.find(sessionId);
    session.ifPresent(action);
    return session.isPresent();
  }
}
