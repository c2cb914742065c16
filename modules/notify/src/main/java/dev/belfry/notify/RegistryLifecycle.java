package dev.belfry.notify;

import dev.belfry.api.Settings;
import dev.belfry.notify.RunningRegistry.Change;
import dev.belfry.slots.Lifecycle;
import dev.belfry.slots.Progress;
import dev.belfry.spi.registry.Interest;
import dev.belfry.spi.registry.RegistryPlugin;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Starts registries, and tells each new one of every LISTEN. It is filled outside the publish lock,
 * from a list of the interests and then a journal of changes, so commits need not be drained.
 */
final class RegistryLifecycle implements Lifecycle<RegistryPlugin, RunningRegistry> {
  private final Dispatcher dispatcher;
  private final Settings settings;

  /** The registry for which the journal is kept. Guarded by the publish lock. */
  private @Nullable RunningRegistry successor;

  RegistryLifecycle(Dispatcher dispatcher, Settings settings) {
    this.dispatcher = dispatcher;
    this.settings = settings;
  }

  @Override
  public RunningRegistry start(RegistryPlugin plugin) {
    return new RunningRegistry(plugin.create(settings));
  }

  @Override
  public RunningRegistry startStandIn() {
    return RunningRegistry.standIn();
  }

  @Override
  public boolean drains() {
    return false;
  }

  @Override
  public void catchUp(RunningRegistry from, RunningRegistry to, Progress progress) {
    List<Change> changes;
    synchronized (dispatcher) {
      progress.checkAlive(); // A swap that was given up must not take its successor's journal.
      changes = from.takeJournal();
      if (successor != to) {
        successor = to;
        changes = new ArrayList<>();
        for (Inbox inbox : dispatcher.inboxes) {
          for (Interest interest : inbox.channels.all()) {
            changes.add(new Change(interest, true));
          }
        }
      }
    }
    replay(changes, to, progress);
  }

  @Override
  public void switchOver(@Nullable RunningRegistry from, RunningRegistry to) {
    synchronized (dispatcher) {
      if (from != null) {
        replay(from.takeJournal(), to, () -> {});
      }
      successor = null;
      dispatcher.registry = to;
      for (Inbox inbox : dispatcher.inboxes) {
        if (inbox.channels.size() > 0) {
          dispatcher.seat(inbox);
        }
      }
    }
  }

  @Override
  public void swapFailed() {
    synchronized (dispatcher) {
      successor = null;
      dispatcher.registry.journal = null;
    }
  }

  @Override
  public void stop(RunningRegistry registry) {}

  private static void replay(List<Change> changes, RunningRegistry to, Progress progress) {
    for (Change change : changes) {
      if (change.added()) {
        to.add(change.interest());
      } else {
        to.remove(change.interest());
      }
      progress.checkAlive();
    }
  }
}
