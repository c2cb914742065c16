package dev.belfry.jdbc.engine;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Database;
import dev.belfry.api.Management;
import dev.belfry.api.MemoryBudget;
import dev.belfry.api.Settings;
import dev.belfry.api.SqlState;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** An engine as one of its users has it: closing gives up only that user's share. Thread-safe. */
public final class EngineLease implements Belfry {
  private final Belfry belfry;

  /** Null if somebody else closes the engine. */
  private final @Nullable SharedEngine shared;

  private final AtomicBoolean closed = new AtomicBoolean();

  EngineLease(Belfry belfry, @Nullable SharedEngine shared) {
    this.belfry = belfry;
    this.shared = shared;
  }

  static EngineLease ofOpen(Belfry belfry, ConnectionRequest request) {
    if (!request.settings.isEmpty()) {
      SharedEngine.checkSame(request.settings, belfry.settings().asMap());
    }
    return new EngineLease(belfry, null);
  }

  /** The same instance for all its leases, by which SQL finds what it has cached. */
  public Belfry engine() {
    return belfry;
  }

  /** The same engine, with no share of its own: closing that does nothing. */
  public Belfry borrowed() {
    return new EngineLease(belfry, null);
  }

  public EngineLease another(ConnectionRequest request) {
    EngineLease lease = shared == null ? ofOpen(belfry, request) : shared.tryLease(request);
    if (lease == null) {
      throw new BelfryException(SqlState.CLOSED, "Belfry is closed");
    }
    return lease;
  }

  @Override
  public void close() {
    if (shared != null && !closed.getAndSet(true)) {
      shared.release();
    }
  }

  @Override
  public Database database(String name) {
    return belfry.database(name);
  }

  @Override
  public List<String> databases() {
    return belfry.databases();
  }

  @Override
  public Map<String, Long> databaseIds() {
    return belfry.databaseIds();
  }

  @Override
  public Database createDatabase(String name) {
    return belfry.createDatabase(name);
  }

  @Override
  public Database createDatabase(String name, String template, Runnable checkStop) {
    return belfry.createDatabase(name, template, checkStop);
  }

  @Override
  public void dropDatabase(String name) {
    belfry.dropDatabase(name);
  }

  @Override
  public Management management() {
    return belfry.management();
  }

  @Override
  public MemoryBudget memory() {
    return belfry.memory();
  }

  @Override
  public Settings settings() {
    return belfry.settings();
  }
}
