package dev.belfry.engine;

import com.google.common.io.Closer;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Database;
import dev.belfry.api.Management;
import dev.belfry.api.MemoryBudget;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import dev.belfry.engine.catalog.Catalog;
import dev.belfry.engine.cluster.EngineCluster;
import dev.belfry.engine.cluster.EngineReplica;
import dev.belfry.engine.cluster.LogSlot;
import dev.belfry.engine.management.Databases;
import dev.belfry.engine.management.EngineManagement;
import dev.belfry.engine.management.RetentionTrimmer;
import dev.belfry.engine.management.SlotManagement;
import dev.belfry.engine.management.TemporarySchemas;
import dev.belfry.engine.memory.HeapBudget;
import dev.belfry.engine.monitor.Components;
import dev.belfry.engine.monitor.JmxBeans;
import dev.belfry.engine.plugins.IndexSlot;
import dev.belfry.engine.plugins.InitialPlugins;
import dev.belfry.engine.plugins.ScanSlot;
import dev.belfry.engine.session.SessionGroup;
import dev.belfry.engine.session.SessionOptions;
import dev.belfry.engine.session.Sessions;
import dev.belfry.engine.settings.EngineSettings;
import dev.belfry.engine.settings.KnownSettings;
import dev.belfry.engine.settings.LiveSettings;
import dev.belfry.engine.settings.SettingSources;
import dev.belfry.engine.transaction.TransactionResources;
import dev.belfry.notify.NotifyHub;
import dev.belfry.scan.Scanner;
import dev.belfry.slots.Plugins;
import dev.belfry.spi.io.Directory;
import dev.belfry.spi.io.DiskErrors;
import dev.belfry.storage.commit.Proposer;
import dev.belfry.storage.directory.DataDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** One open data directory: it starts the parts in order, and stops them in reverse. */
public final class Engine implements Belfry {
  private final Closer parts;
  private final EngineSettings settingsOwner;
  private final SessionGroup ownSessions = new SessionGroup("");
  private final String location;
  private final HeapBudget memory;
  private final Databases databases;
  private final EngineManagement management;

  private Engine(Directory root, SettingSources sources, Plugins plugins, Closer parts)
      throws IOException {
    this.parts = parts;
    this.location = root.location();
    KnownSettings known = new KnownSettings(plugins, sources.bundles());
    known.checkEach(sources.around(Map.of()).asMap());
    DataDirectory directory = parts.register(DataDirectory.open(root));
    this.settingsOwner = new EngineSettings(directory, sources, known);
    Settings settings = settingsOwner.current();
    this.memory = new HeapBudget(settings.get(HeapBudget.LIMIT));
    InitialPlugins choices = new InitialPlugins(directory, settings, plugins);
    LogSlot log = new LogSlot(directory, settings, plugins);
    Proposer proposer = log.proposer();

    ExecutorService background = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
        .setNameFormat("belfry-notify-%d")
        .setDaemon(true)
        .build());
    parts.register(background::shutdown);
    NotifyHub hub = new NotifyHub(
        root, settings, memory, plugins, choices.queue(), choices.registry(), background);
    parts.register(hub::close);

    IndexSlot index =
        new IndexSlot(directory, choices.storePlugin(), settings, memory, plugins, hub, proposer);
    parts.register(index::close);

    ScanSlot scanSlot = new ScanSlot(plugins, choices.scan(), settings);
    parts.register(scanSlot.slot::close);
    Scanner scanner = new Scanner(settings, scanSlot::lease);
    parts.register(scanner::close);

    Sessions sessions = new Sessions(
        this,
        new TransactionResources(
            index::lease, index.trackers, scanner, directory, settings, memory),
        hub,
        SessionOptions.of(settings),
        index::latest,
        proposer);
    EngineReplica replica = proposer == null
        ? null
        : new EngineReplica(index, proposer, sessions, hub, this::database, directory.scratch());
    if (replica != null) {
      parts.register(replica::close);
      parts.register(log::close); // after the sessions, whose last commits need it
    }
    parts.register(sessions::close);
    parts.register(new RetentionTrimmer(index)::close);
    parts.register(index::refuseLeasesIfVacant);

    SlotManagement swaps = new SlotManagement(directory, plugins, hub, scanSlot.slot, index, log);
    choices.requestedIndex().ifPresent(name -> index.use(name, share -> {}));
    databases = new Databases(index, sessions, memory);
    Components components = new Components();
    EngineCluster cluster = null;
    if (proposer != null && replica != null) {
      cluster = new EngineCluster(log, proposer, replica);
      var unused = components.add(EngineCluster.COMPONENT, cluster);
    } else {
      TemporarySchemas.sweep(Catalog.of(index.latest()), this::database);
    }
    management = new EngineManagement(
        directory,
        settingsOwner,
        index,
        hub,
        sessions,
        swaps,
        components,
        Optional.ofNullable(cluster));
    settingsOwner.start(new LiveSettings(swaps, sessions, memory));
  }

  /** Opens a directory of the real file system. */
  public static Engine open(Path directory, SettingSources sources, Plugins plugins) {
    try {
      Engine engine = open(Directory.of(directory), sources, plugins);
      if (engine.settings().get(JmxBeans.ENABLED)) {
        engine.parts.register(JmxBeans.start(engine.management, engine.location)::close);
      }
      return engine;
    } catch (IOException e) {
      throw DiskErrors.failed("open " + directory, e);
    }
  }

  /** Opens a directory. After a failure nothing is left open. */
  public static Engine open(Directory root, Settings settings, Plugins plugins) {
    return open(root, SettingSources.of(settings), plugins);
  }

  /** As {@link #open(Path, SettingSources, Plugins)}, outside a container. */
  public static Engine open(Path directory, Settings settings, Plugins plugins) {
    return open(directory, SettingSources.of(settings), plugins);
  }

  private static Engine open(Directory root, SettingSources sources, Plugins plugins) {
    Closer parts = Closer.create();
    try {
      return new Engine(root, sources, plugins, parts);
    } catch (IOException e) {
      throw closeAfter(DiskErrors.failed("open " + root.location(), e), parts);
    } catch (RuntimeException e) {
      throw closeAfter(e, parts);
    } catch (Error e) {
      throw closeAfter(
          new BelfryException(SqlState.INTERNAL_ERROR, "cannot open Belfry: " + e, e), parts);
    }
  }

  private static RuntimeException closeAfter(RuntimeException failure, Closer parts) {
    try {
      parts.close();
    } catch (IOException | RuntimeException e) {
      failure.addSuppressed(e);
    }
    return failure;
  }

  /** A view for one of several users, whose sessions get this label. */
  public EngineView lendTo(String user) {
    return new EngineView(this, databases, management, user);
  }

  public EngineSettings settingsOwner() {
    return settingsOwner;
  }

  @Override
  public Database database(String name) {
    return databases.get(name, ownSessions);
  }

  @Override
  public List<String> databases() {
    return databases.names();
  }

  @Override
  public Map<String, Long> databaseIds() {
    return databases.ids();
  }

  @Override
  public Database createDatabase(String name) {
    databases.create(name);
    return database(name);
  }

  @Override
  public Database createDatabase(String name, String template, Runnable checkStop) {
    databases.create(name, template, checkStop);
    return database(name);
  }

  @Override
  public void dropDatabase(String name) {
    databases.drop(name);
  }

  @Override
  public Management management() {
    return management;
  }

  @Override
  public MemoryBudget memory() {
    return memory;
  }

  @Override
  public Settings settings() {
    return settingsOwner.current();
  }

  @Override
  public synchronized void close() {
    try {
      parts.close();
    } catch (IOException e) {
      throw DiskErrors.failed("close " + location, e);
    }
  }
}
