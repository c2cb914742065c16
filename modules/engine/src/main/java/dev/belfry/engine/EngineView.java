package dev.belfry.engine;

import dev.belfry.api.Belfry;
import dev.belfry.api.Database;
import dev.belfry.api.Management;
import dev.belfry.api.MemoryBudget;
import dev.belfry.api.Settings;
import dev.belfry.engine.management.Databases;
import dev.belfry.engine.management.EngineManagement;
import dev.belfry.engine.session.SessionGroup;
import java.util.List;
import java.util.Map;

/** An engine as it is lent to one of several users, who cannot close it. Thread-safe. */
public final class EngineView implements Belfry {
  private final Engine engine;
  private final Databases databases;
  private final EngineManagement management;
  private final SessionGroup sessions;

  EngineView(Engine engine, Databases databases, EngineManagement shared, String user) {
    this.engine = engine;
    this.databases = databases;
    this.management = shared.forAnotherUser();
    this.sessions = new SessionGroup(user);
  }

  /** Closes the user's sessions, admits no more of them, and removes its status sources. */
  public void revoke() {
    management.open().close(sessions);
    management.components().removeOwn();
  }

  @Override
  public Database database(String name) {
    return databases.get(name, sessions);
  }

  @Override
  public List<String> databases() {
    return engine.databases();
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
    engine.dropDatabase(name);
  }

  @Override
  public Management management() {
    return management;
  }

  @Override
  public MemoryBudget memory() {
    return engine.memory();
  }

  @Override
  public Settings settings() {
    return engine.settings();
  }

  /** Does nothing, since all components of a bundle share one view. */
  @Override
  public void close() {}
}
