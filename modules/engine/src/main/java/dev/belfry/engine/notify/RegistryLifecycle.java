package dev.belfry.engine.notify;

import dev.belfry.api.Settings;
import dev.belfry.engine.notify.RunningRegistry.Change;
import dev.belfry.engine.slot.Lifecycle;
import dev.belfry.engine.slot.Progress;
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
  private final Switchboard board;
  private final Settings settings;

  /** The registry for which the journal is kept. Guarded by the publish lock. */
  private @Nullable RunningRegistry successor;

  RegistryLifecycle(Switchboard board, Settings settings) {
    this.board = board;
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
    synchronized (board) {
      progress.checkAlive(); // A swap that was given up must not take its successor's journal.
      changes = from.takeJournal();
      if (successor != to) {
        successor = to;
        changes = new ArrayList<>();
        for (Inbox inbox : board.inboxes) {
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
    synchronized (board) {
      if (from != null) {
        replay(from.takeJournal(), to, () -> {});
      }
      successor = null;
      board.registry = to;
      for (Inbox inbox : board.inboxes) {
        if (inbox.channels.size() > 0) {
          board.seat(inbox);
        }
      }
    }
  }

  @Override
  public void swapFailed() {
    synchronized (board) {
      successor = null;
      board.registry.journal = null;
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
