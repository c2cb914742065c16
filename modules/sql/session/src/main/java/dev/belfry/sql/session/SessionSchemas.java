package dev.belfry.sql.session;

import dev.belfry.api.BelfryException;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.Session;
import dev.belfry.sql.catalog.Actor;
import dev.belfry.sql.catalog.Roles;
import dev.belfry.sql.catalog.SearchPath;
import dev.belfry.sql.executor.definition.TemporaryTables;
import dev.belfry.sql.state.TransactionBlock;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A session's search path, and its temporary schema. */
final class SessionSchemas implements TransactionBlock.Observer {
  /** Nobody else can name a temporary table, so a longer wait is for something that is stuck. */
  private static final Duration CLEAN_UP_WAIT = Duration.ofSeconds(1);

  private final SessionContext context;
  private @Nullable String temporary;
  private @Nullable SearchPath path;
  private String pathSetting = "";

  SessionSchemas(SessionContext context) {
    this.context = context;
  }

  /** The same instance until it changes. */
  SearchPath path() {
    String setting = context.settings.searchPath();
    Actor actor = context.actor();
    if (path == null || !setting.equals(pathSetting) || !actor.equals(path.actor())) {
      pathSetting = setting;
      path = new SearchPath(
          context.session().database().name(),
          SearchPath.parse(setting, actor.name()),
          temporary,
          actor);
    }
    return path;
  }

  /** The name of its temporary schema, which is searched and cleaned up from now on. */
  String useTemporary() {
    if (temporary == null) {
      temporary = CatalogObject.TEMPORARY_SCHEMA_PREFIX + context.session().id();
      path = null;
    }
    return temporary;
  }

  @Nullable
  String temporary() {
    return temporary;
  }

  /** Searches another session's temporary schema. It must then neither commit nor be closed. */
  void borrowTemporary(@Nullable String name) {
    if (!Objects.equals(name, temporary)) {
      temporary = name;
      path = null;
    }
  }

  boolean usesTemporary() {
    return temporary != null;
  }

  @Override
  public void committed() {}

  @Override
  public void undone(long moment) {}

  @Override
  public void committing() {
    if (temporary != null && context.block.isOpen()) {
      withTemporary(temporary, TemporaryTables::beforeCommit);
    }
  }

  void discardTemporary() {
    if (temporary != null) {
      withTemporary(temporary, TemporaryTables::dropAll);
    }
  }

  /** Works in a session of its own, since an operator may have closed this one. */
  void close() {
    String name = temporary;
    temporary = null;
    if (name == null) {
      return;
    }
    try (Session own = context.session().database().openSession()) {
      own.setSynchronousCommit(false);
      own.setLockTimeout(CLEAN_UP_WAIT);
      SessionContext cleaner = new SessionContext(context.belfry, own, Roles.HOST, true);
      cleaner.schemas.withTemporary(name, TemporaryTables::dropAll);
      cleaner.block.sync(true).join();
    } catch (BelfryException e) {
      // The database is closing or has gone. The engine drops what is left when it next starts.
    }
  }

  private void withTemporary(String name, Consumer<TemporaryTables> work) {
    for (CatalogObject schema :
        context.transaction().findObjects(CatalogObject.SCHEMA, CatalogObject.NO_SCHEMA, name)) {
      new StatementRunner(context).withExtensions((catalog, frame) -> {
        work.accept(new TemporaryTables(schema, catalog, frame));
        return schema;
      });
    }
  }
}
