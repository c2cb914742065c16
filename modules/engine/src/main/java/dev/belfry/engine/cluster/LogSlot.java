package dev.belfry.engine.cluster;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Setting;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import dev.belfry.engine.plugins.InitialPlugins;
import dev.belfry.slots.Plugins;
import dev.belfry.spi.io.Directory;
import dev.belfry.spi.log.LogPlugin;
import dev.belfry.spi.log.Replica;
import dev.belfry.spi.log.ReplicatedLog;
import dev.belfry.storage.commit.Proposer;
import dev.belfry.storage.directory.DataDirectory;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The {@code log} slot, which is chosen at start. With {@code local} it does nothing. While another
 * plugin's bundle is away, this member stands still and can be read. Thread-safe.
 */
public final class LogSlot implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LogSlot.class);

  public static final String NAME = "log";
  public static final String LOCAL = "local";

  private static final String AUTO = "auto";
  private static final String FOR_CLUSTERS = "raft";

  /** The plugin's. It is there exactly if the data is a member's. */
  private static final String FOLDER = "cluster";

  private static final Setting<String> PLUGIN = Setting.text(
      "belfry.log",
      AUTO,
      "The log plugin: raft with belfry.cluster, else local. Naming local takes a member out of its cluster.");
  private static final Setting<String> CLUSTER = Setting.text(
      "belfry.cluster", "", "A cluster's members and their addresses, as a=HOST:PORT,b=HOST:PORT.");

  public static final List<Setting<?>> SETTINGS = List.of(PLUGIN, CLUSTER);

  private final String chosen;
  private final String location;
  private final Settings settings;
  private final Plugins plugins;
  private final @Nullable Proposer proposer;
  private final Runnable followPlugins = this::followPlugins;

  private record Running(LogPlugin plugin, ReplicatedLog log) {}

  private volatile @Nullable Running running;

  /** Present from the start until the close. */
  @GuardedBy("this")
  private @Nullable Replica replica;

  /** Fails if the settings, the plugins and the directory do not go together. */
  public LogSlot(DataDirectory directory, Settings settings, Plugins plugins) throws IOException {
    this.location = directory.location();
    this.settings = settings;
    this.plugins = plugins;
    boolean hasMembers = !settings.get(CLUSTER).isBlank();
    String named = settings.get(PLUGIN);
    chosen = !named.equals(AUTO) ? named : hasMembers ? FOR_CLUSTERS : LOCAL;
    if (!chosen.equals(LOCAL)) {
      checkMayJoin();
    } else if (hasMembers) {
      throw new BelfryException(
          SqlState.INVALID_PARAMETER, "belfry.log=local runs alone, so unset it or belfry.cluster");
    } else if (directory.root().exists(FOLDER)) {
      leaveCluster(directory.root(), named.equals(LOCAL));
    }
    proposer = chosen.equals(LOCAL) ? null : new Proposer(this::otherLeader);
  }

  /** Null without a cluster. */
  public @Nullable Proposer proposer() {
    return proposer;
  }

  public String chosen() {
    return chosen;
  }

  public Optional<LogPlugin> plugin() {
    return Optional.ofNullable(running).map(Running::plugin);
  }

  Optional<ReplicatedLog> log() {
    return Optional.ofNullable(running).map(Running::log);
  }

  synchronized void start(Replica driven) {
    replica = driven;
    open(InitialPlugins.find(plugins, NAME, LogPlugin.class, chosen), driven);
    plugins.addListener(followPlugins);
  }

  @Override
  public synchronized void close() {
    plugins.removeListener(followPlugins);
    replica = null;
    stop();
  }

  private void checkMayJoin() {
    if (plugins.find(LogPlugin.class, chosen).isEmpty()) {
      throw new BelfryException(
          SqlState.PLUGIN_UNAVAILABLE,
          "a cluster needs the log plugin \"%s\". That of Belfry is raft, in belfry-log-raft."
              .formatted(chosen));
    }
    if (!new File(location).isDirectory()) {
      throw new BelfryException(
          SqlState.NOT_SUPPORTED, "a member of a cluster needs a directory on a disk");
    }
  }

  /** Commits that only this directory had would set it apart from the other members for good. */
  private void leaveCluster(Directory root, boolean isMeant) throws IOException {
    if (!isMeant) {
      throw new BelfryException(
          SqlState.WRONG_STATE,
          ("%s belongs to a member of a cluster. Start it with belfry.cluster and belfry.node, or"
                  + " take it out of the cluster for good with belfry.log=local. Nothing was changed.")
              .formatted(location));
    }
    String kept = FOLDER + "-left-" + System.currentTimeMillis();
    root.rename(FOLDER, kept);
    root.flush();
    LOG.warn("{} has left its cluster, whose log is kept in {}", location, kept);
  }

  private synchronized void followPlugins() {
    Running serving = running;
    if (serving != null && !plugins.contains(serving.plugin())) {
      stop();
    }
    LogPlugin next = plugins.find(LogPlugin.class, chosen).orElse(null);
    if (running == null && next != null && replica != null) {
      try {
        open(next, replica);
        plugins.succeeded(next);
      } catch (RuntimeException | LinkageError e) {
        plugins.failed(next, "the log plugin \"%s\" cannot start: %s".formatted(chosen, e));
      }
    }
  }

  private void open(LogPlugin plugin, Replica driven) {
    running = new Running(plugin, plugin.open(Path.of(location, FOLDER), settings, driven));
  }

  private void stop() {
    Running stopping = running;
    running = null;
    if (stopping != null) {
      stopping.log().close();
    }
  }

  private Optional<String> otherLeader() {
    return log().flatMap(log -> log.leader().filter(leader -> !leader.equals(log.node())));
  }
}
