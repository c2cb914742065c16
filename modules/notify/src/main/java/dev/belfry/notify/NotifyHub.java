package dev.belfry.notify;

import dev.belfry.api.MemoryBudget;
import dev.belfry.api.Report;
import dev.belfry.api.Setting;
import dev.belfry.api.Settings;
import dev.belfry.slots.Plugins;
import dev.belfry.slots.Slot;
import dev.belfry.spi.Plugin;
import dev.belfry.spi.io.Directory;
import dev.belfry.spi.queue.QueuePlugin;
import dev.belfry.spi.registry.RegistryPlugin;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/** One engine's notifications: the way in for its sessions, commits and management. Thread-safe. */
public final class NotifyHub implements AutoCloseable {
  private static final Setting<String> WHEN_FULL = Setting.choice(
      "belfry.queue_full",
      List.of("drop_listener", "fail_commit"),
      "Who pays when a slow listener fills the notification queue: that listener, or the sender.");
  static final Setting<Long> TRANSACTION_SIZE = Setting.bytes(
      "belfry.notify_transaction_size",
      "128MB",
      1024,
      "The most notifications and LISTEN changes that one transaction may stage, up to 1GB.");
  private static final long MAX_TRANSACTION_BYTES = 1 << 30;

  final Dispatcher dispatcher;
  final ReplayIndex followers = new ReplayIndex();
  final CallbackThreads callbackThreads;
  final QueueSpace space;
  final Slot<RunningQueue> queueSlot;
  final Slot<RunningRegistry> registrySlot;
  final int maxStagedBytes;

  /**
   * Starts with an empty queue.
   *
   * @param directory where the queue keeps its files, in a subdirectory {@code queue}
   * @param background runs housekeeping and applications' callbacks. Those may block, so it should
   *     add threads as needed.
   */
  public NotifyHub(
      Directory directory,
      Settings settings,
      MemoryBudget memory,
      Plugins plugins,
      String queueName,
      String registryName,
      Executor background) {
    this(
        directory,
        settings,
        memory,
        plugins,
        queueName,
        registryName,
        background,
        System::nanoTime);
  }

  NotifyHub(
      Directory directory,
      Settings settings,
      MemoryBudget memory,
      Plugins plugins,
      String queueName,
      String registryName,
      Executor background,
      LongSupplier nanoClock) {
    Duration timeout = settings.get(Slot.TIMEOUT);
    maxStagedBytes = (int) Math.min(settings.get(TRANSACTION_SIZE), MAX_TRANSACTION_BYTES);
    dispatcher = new Dispatcher(background, new EventFiles(directory));
    callbackThreads = new CallbackThreads(background);
    space = new QueueSpace(dispatcher, settings.get(WHEN_FULL).equals("drop_listener"), nanoClock);
    QueueLifecycle queues = new QueueLifecycle(dispatcher, space, directory, settings, memory);
    RegistryLifecycle registries = new RegistryLifecycle(dispatcher, settings);
    queueSlot = Slot.open("queue", QueuePlugin.class, plugins, queueName, timeout, queues);
    try {
      registrySlot =
          Slot.open("registry", RegistryPlugin.class, plugins, registryName, timeout, registries);
    } catch (RuntimeException e) {
      queueSlot.close();
      throw e;
    }
  }

  /** The settings that the hub reads. Its plugins list their own. */
  public static List<Setting<?>> settings() {
    return List.of(WHEN_FULL, TRANSACTION_SIZE, Slot.TIMEOUT);
  }

  /** The notify side of a new session. It touches nothing shared until the session listens. */
  public NotifySession openSession(int sessionId, long databaseId, SessionOwner owner) {
    return new NotifySession(this, sessionId, databaseId, owner);
  }

  /**
   * Runs {@code makeVisible} and publishes the commits in order, in one short critical section
   * without I/O, and then wakes listeners. It cannot fail, so {@code makeVisible} must not.
   */
  public void publish(Runnable makeVisible, List<PreparedNotify> commits) {
    dispatcher.publish(makeVisible, commits, null);
  }

  /**
   * Publishes one commit that has no rows to show, unless {@code mustBeLogged} holds for it under
   * the publish lock. Says whether it was published.
   */
  public boolean publishUnless(PreparedNotify commit, Predicate<PreparedNotify> mustBeLogged) {
    return dispatcher.publish(() -> {}, List.of(commit), mustBeLogged);
  }

  /** Wakes those who replay these channels, which have grown or gone. */
  public void channelsChanged(Collection<Long> channelIds) {
    channelIds.forEach(followers::wake);
  }

  /** Wakes everyone who replays a channel, since the store can be read again. */
  public void storeReopened() {
    followers.wakeAll();
  }

  /** The queue slot and the registry slot. */
  public List<Slot<?>> slots() {
    return List.of(queueSlot, registrySlot);
  }

  /**
   * A row for each listening session: {@code session, database_id, channels, pos, done_pos,
   * lag_bytes, state}.
   */
  public Report listeners() {
    return NotifyReports.listeners(dispatcher);
  }

  /** Like {@link #listeners}, with a {@code channel_count}, for those furthest behind. */
  public Report slowestListeners(int limit) {
    return NotifyReports.slowestListeners(dispatcher, limit);
  }

  /** Like {@link #channels}, with {@code notifications} and {@code bytes}, for the busiest. */
  public Report busiestChannels(int limit) {
    return NotifyReports.busiestChannels(dispatcher, limit);
  }

  /** A row for each channel that has listeners: {@code database_id, channel, listeners}. */
  public Report channels() {
    return NotifyReports.channels(dispatcher);
  }

  /**
   * One row: {@code queue, registry, head, tail, capacity, usage, listeners, commits,
   * notifications, wakeups, needless_wakeups, direct_advancements, visits, dropped_listeners}.
   */
  public Report status() {
    return NotifyReports.status(dispatcher, nameInUse(queueSlot), nameInUse(registrySlot));
  }

  /** The share of the queue that is in use, from 0 to 1 (N23). */
  public double usage() {
    return dispatcher.refreshTail().usage();
  }

  /** Ends every listener with an error, and deletes the queue. */
  @Override
  public void close() {
    dispatcher.close();
    registrySlot.close();
    queueSlot.close();
    dispatcher.eventFiles.close();
  }

  private static String nameInUse(Slot<?> slot) {
    return slot.plugin().map(Plugin::name).orElse("");
  }
}
