package dev.belfry.jdbc.engine;

import static dev.belfry.jdbc.engine.ConnectionRequest.refusal;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.MemoryDirectory;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import dev.belfry.sql.session.SqlPreloader;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The engine of one location, which is open for as long as it has leases. Thread-safe. */
final class SharedEngine {
  private final Location location;

  /** No monitor, which would pin a virtual thread for the length of a recovery. */
  private final Lock lock = new ReentrantLock();

  // Guarded by the lock.
  private @Nullable Belfry belfry;
  private @Nullable MemoryDirectory memory;
  private Map<String, String> settings = Map.of();
  private int leases;
  private boolean forgotten;

  /** Whether it has left {@link SharedEngines}, so that whoever found it there must look again. */
  private boolean ended;

  SharedEngine(Location location) {
    this.location = location;
  }

  /** Null if it has ended. */
  @Nullable
  EngineLease tryLease(ConnectionRequest request) {
    lock.lock();
    try {
      if (ended) {
        return null;
      } else if (belfry == null) {
        SqlPreloader.start();
        belfry = open(request.settings);
        SqlPreloader.awaitCore();
        settings = request.settings;
      }
      checkSame(request.settings, settings);
      forgotten |= !request.keeps();
      leases++;
      return new EngineLease(belfry, this);
    } finally {
      unlockClosingIfUnused();
    }
  }

  void release() {
    lock.lock();
    leases--;
    unlockClosingIfUnused();
  }

  void forget() {
    lock.lock();
    forgotten = true;
    unlockClosingIfUnused();
  }

  void closeNow() {
    lock.lock();
    try {
      forgotten = true;
      close();
    } finally {
      lock.unlock();
    }
  }

  /** Fails unless an open engine has each setting that is asked for. */
  static void checkSame(Map<String, String> wanted, Map<String, String> actual) {
    for (Map.Entry<String, String> setting : wanted.entrySet()) {
      if (!setting.getValue().equals(actual.get(setting.getKey()))) {
        throw refusal(
            "the engine is open already, without %s=%s. Give a setting in the URL that opens it."
                .formatted(setting.getKey(), setting.getValue()));
      }
    }
  }

  private Belfry open(Map<String, String> wanted) {
    Path directory = location.directory();
    if (directory != null) {
      try {
        return knowingAll(wanted, SharedEngines.provider().open(directory, Settings.of(wanted)));
      } catch (BelfryException e) {
        throw e.code().equals(SqlState.IN_USE) ? HeldDirectory.explain(directory, e) : e;
      }
    }
    MemoryDirectory data =
        memory != null ? memory : SharedEngines.provider().createMemoryDirectory();
    Belfry opened = knowingAll(wanted, data.open(Settings.of(wanted)));
    memory = data;
    return opened;
  }

  /** The engine lets a setting pass that might be another bundle's. A URL has none of those. */
  private static Belfry knowingAll(Map<String, String> wanted, Belfry opened) {
    if (!wanted.isEmpty()) {
      Set<String> unknown = new HashSet<>(wanted.keySet());
      opened.management().settings().rows().forEach(row -> unknown.remove(row.get(0)));
      if (!unknown.isEmpty()) {
        opened.close();
        throw refusal("the engine has no setting \"" + unknown.iterator().next() + "\"");
      }
    }
    return opened;
  }

  private void unlockClosingIfUnused() {
    try {
      if (leases == 0) {
        close();
      }
    } finally {
      lock.unlock();
    }
  }

  private void close() {
    try (Belfry closing = belfry) {
      belfry = null;
    } finally {
      if (memory == null || forgotten || location.isPrivate()) {
        ended = true;
        memory = null;
        SharedEngines.remove(location.key(), this);
      }
    }
  }
}
