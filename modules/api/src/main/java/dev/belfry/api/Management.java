package dev.belfry.api;

import java.nio.file.Path;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import org.osgi.annotation.versioning.ProviderType;

/**
 * What an operator sees and does. Thread-safe. A swap, checkpoint, compaction or backup blocks
 * until it is done, and reports a fault of the disk or a plugin as a {@link BelfryException}.
 */
@ProviderType
public interface Management {
  /**
   * The engine's state and counters, as rows of {@code name} and {@code value}. Each component adds
   * a row of its name and its health, and one named {@code COMPONENT_NAME} for each of its figures.
   */
  Report status();

  /**
   * Rows of {@code component}, {@code health} and {@code reason}, as in {@link Health}. The first
   * is that of {@code engine}. It does not wait for a plugin.
   */
  Report health();

  /**
   * Lists a component in {@link #status} and {@link #health}, and so in the shell, the console and
   * JMX, until the registration is closed. Its name is in {@code snake_case}. Fails with
   * {@link SqlState#INVALID_NAME} or, if the name is taken, {@link SqlState#IN_USE}.
   */
  StatusSource.Registration addStatus(String component, StatusSource source);

  /**
   * A histogram of commit times since the engine opened, for each {@code kind}: {@code rows} for
   * commits that are logged, and {@code notify} for the others. {@code commits} took at most
   * {@code seconds}. A kind's last row has no such bound, and has their {@code total_seconds}.
   * Under load the figures are estimates from a random sample.
   */
  Report commitLatency();

  /**
   * Every setting, as rows of {@code name}, the {@code value} in force, {@code default},
   * {@code description}, its {@code source}, when a change {@code applies}, and the value that is
   * {@code pending} until a restart.
   */
  Report settings();

  /**
   * Stores these values in the data directory, and applies those that need no restart. Returns for
   * each its {@code name}, whether it is {@code in_force} for good, and a {@code note} for the
   * operator. An unknown key or a bad value fails with {@link SqlState#INVALID_PARAMETER}, and
   * after any failure nothing has changed.
   */
  Report changeSettings(Settings values);

  /** Like {@link #changeSettings}, and forgets what is stored for these keys. */
  Report resetSettings(String... keys);

  /** The open sessions, what each is doing, and whom it waits for. */
  Report sessions();

  /** The advisory locks that sessions hold. */
  Report advisoryLocks();

  /** The listening sessions, with their channels, positions and lag. */
  Report listeners();

  /**
   * The {@code limit} listeners that are furthest behind, the furthest first. Each has its
   * session's {@code label} and a {@code channel_count}, and {@code channels} names only a few.
   */
  Report slowestListeners(int limit);

  /** The channels that are listened to. */
  Report channels();

  /**
   * The {@code limit} channels with the most {@code notifications}, the busiest first, with their
   * {@code database}, {@code listeners} and {@code bytes} of queue. Up to 2,048 busy channels are
   * counted; one that loses its place among them starts again from zero. A {@code pattern} has a
   * row of its own, with only its listeners.
   */
  Report busiestChannels(int limit);

  /** The notification queue's head, tail and usage, and the counts of wake-ups. */
  Report notifyStatus();

  /** The share of the notification queue that is in use, from 0 to 1. */
  double queueUsage();

  /**
   * Each slot's candidates, as rows of {@code slot}, {@code plugin}, {@code state}, {@code bundle},
   * {@code version}, {@code leases} and a {@code note} that says why a plugin cannot serve.
   */
  Report plugins();

  /** The plugin that serves a slot, such as {@code queue} or {@code index}. */
  String pluginInUse(String slot);

  /**
   * Swaps a slot to another plugin while work goes on, and keeps that choice across restarts. If
   * the swap fails or the caller is interrupted, the old plugin keeps serving.
   */
  default void usePlugin(String slot, String name) {
    usePlugin(slot, name, share -> {});
  }

  /** The same, telling {@code progress} the share of a long swap that is done. */
  void usePlugin(String slot, String name, DoubleConsumer progress);

  /** The cluster, unless this engine runs alone. */
  Optional<Cluster> cluster();

  /** Cancels a session's running statement. False if there is no such session. */
  boolean cancel(int sessionId);

  /** Closes a session. False if there is none. */
  boolean disconnect(int sessionId);

  /** Writes all commits to the trees' file now, so that the log before them can go. */
  void checkpoint();

  /** Gives unused space back to the file system, while work goes on. */
  void compact();

  /**
   * Copies every database as of one commit into a new or empty directory, while work goes on. The
   * copy is flushed, and opens as a data directory.
   */
  void backup(Path directory);
}
