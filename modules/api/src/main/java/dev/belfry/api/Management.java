package dev.belfry.api;

import java.nio.file.Path;
import java.util.function.DoubleConsumer;
import org.osgi.annotation.versioning.ProviderType;

/** What an operator sees and does. Thread-safe. */
@ProviderType
public interface Management {
  /** The engine's state and counters, as rows of {@code name} and {@code value}. */
  Report status();

  /** Every setting, with its value, default and meaning. */
  Report settings();

  /** The open sessions, what each is doing, and whom it waits for. */
  Report sessions();

  /** The listening sessions, with their channels, positions and lag. */
  Report listeners();

  /** The channels that are listened to. */
  Report channels();

  /** The notification queue's head, tail and usage, and the counts of wake-ups. */
  Report notifyStatus();

  /** The share of the notification queue that is in use, from 0 to 1. */
  double queueUsage();

  /**
   * Each slot's candidates, as rows of {@code slot}, {@code plugin}, {@code state}, {@code bundle},
   * {@code version}, {@code leases} and a {@code note} that says why a plugin cannot serve.
   */
  Report plugins();

  /** The plugin that serves {@code queue}, {@code registry}, {@code index} or {@code scan}. */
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
