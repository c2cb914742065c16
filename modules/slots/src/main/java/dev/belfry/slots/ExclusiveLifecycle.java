package dev.belfry.slots;

import dev.belfry.api.BelfryException;
import dev.belfry.spi.Plugin;

/**
 * For instances that cannot overlap, such as two stores on the same files. Nothing is handed over:
 * the old one is stopped, under any caller who outstays the drain, before the next starts. The last
 * one is left to whoever closes the slot.
 *
 * @param <P> the slot's plug point
 * @param <T> a running instance
 */
public interface ExclusiveLifecycle<P extends Plugin, T> extends Lifecycle<P, T> {
  /** The name of the plugin that wrote the files, which no plugin of another name can open. */
  String owner();

  /** The plugin that an instance runs on. It may move its files to another while it serves. */
  P pluginOf(T instance);

  /** The error for a caller that has waited in vain for an instance. */
  BelfryException whyVacant();

  @Override
  default boolean fallsBack() {
    return false;
  }
}
