package dev.belfry.sql.session;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.util.Objects.requireNonNull;

import dev.belfry.api.Belfry;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Report;
import dev.belfry.api.Settings;
import dev.belfry.sql.catalog.Actor;
import dev.belfry.sql.catalog.Comments;
import dev.belfry.sql.catalog.Roles;
import dev.belfry.sql.extension.InstalledExtensions;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.QualifiedName;
import dev.belfry.sql.syntax.Statement;
import dev.belfry.sql.user.Users;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Runs the statements that act on the whole engine. None is transactional. */
record Administration(SessionContext context) {
  private static final Set<String> SLOTS =
      Set.of("belfry.queue", "belfry.registry", "belfry.index", "belfry.scan");

  /** Every PostgreSQL has these, so a script may name them. */
  private static final Set<String> EMPTY_TEMPLATES = Set.of("template0", "template1");

  /** Returns the command tag. */
  String run(Statement.Administration statement) {
    if (statement instanceof Statement.Maintain maintain && maintain.command().equals("ANALYZE")) {
      checkTables(maintain, context.transaction());
      return "ANALYZE";
    }
    if (context.block.isOpen()) {
      throw SqlError.ACTIVE_TRANSACTION.because("this statement cannot run inside a transaction");
    }
    if (!isAllowed(statement)) {
      throw SqlError.NOT_PERMITTED.because(
          "only an administrator may do this, and " + quote(context.user()) + " is none");
    }
    if (statement instanceof Statement.CreateDatabase create) {
      createDatabase(create);
      return "CREATE DATABASE";
    } else if (statement instanceof Statement.DropDatabase drop) {
      dropDatabase(drop);
      return "DROP DATABASE";
    } else if (statement instanceof Statement.AlterSystem alter) {
      alterSystem(alter);
      return "ALTER SYSTEM";
    }
    return maintain((Statement.Maintain) statement);
  }

  /** Anybody may ask for a vacuum that does nothing. */
  private boolean isAllowed(Statement.Administration statement) {
    Actor actor = context.actor();
    if (statement instanceof Statement.CreateDatabase) {
      return actor.has("createdb");
    } else if (statement instanceof Statement.DropDatabase drop) {
      return !belfry().databases().contains(drop.name())
          || (drop.force()
              ? actor.isSuperuser()
              : actor.actsFor(actor.roles().ownerOf(drop.name())));
    }
    return actor.isSuperuser()
        || (statement instanceof Statement.Maintain maintain
            && maintain.command().equals("VACUUM")
            && !maintain.full());
  }

  private void createDatabase(Statement.CreateDatabase create) {
    String name = create.name();
    String owner = context.actor().checkMayGiveTo(context.roles.resolve(create.owner()));
    Users.checkNotReserved(name);
    String template = create.template();
    if (EMPTY_TEMPLATES.contains(template) && !belfry().databases().contains(template)) {
      belfry().createDatabase(name);
    } else {
      checkMayCopy(template);
      belfry()
          .createDatabase(name, template, context::checkStatement)
          .write(copy -> Comments.set(copy, CatalogObject.NO_SCHEMA, Comments.DATABASE, ""));
    }
    if (create.isTemplate()) {
      context.roles.store.change(roles -> roles.markingTemplate(name, true));
    }
    if (!owner.equals(Roles.HOST)) {
      context.roles.store.change(
          roles -> roles.with(Roles.Fact.of(Roles.Topic.OWNER, name), owner));
    }
  }

  private void checkMayCopy(String template) {
    Users.checkNotReserved(template);
    String found = belfry().database(template).name();
    Actor actor = context.actor();
    if (!actor.roles().isTemplate(found) && !actor.actsFor(actor.roles().ownerOf(found))) {
      throw SqlError.NOT_PERMITTED.because(
          "only its owner may copy database " + quote(found) + ", which is no template");
    }
  }

  private void dropDatabase(Statement.DropDatabase drop) {
    Users.checkNotReserved(drop.name());
    if (context.roles.current().isTemplate(drop.name())
        && belfry().databases().contains(drop.name())) {
      throw SqlError.WRONG_OBJECT_TYPE.because(
          "database " + quote(drop.name()) + " is a template. Set IS_TEMPLATE false first.");
    }
    if (drop.force() && !drop.name().equals(context.actor().database())) {
      Report sessions = context.management().sessions();
      IntStream.range(0, sessions.rows().size())
          .filter(row -> drop.name().equals(sessions.get(row, "database")))
          .forEach(row -> context.management().disconnect((Integer)
              requireNonNull(sessions.get(row, "session"))));
    }
    if (!drop.ifExists() || belfry().databases().contains(drop.name())) {
      belfry().dropDatabase(drop.name());
    }
  }

  private void alterSystem(Statement.AlterSystem alter) {
    String name = alter.name().contains(".") ? alter.name() : "belfry." + alter.name();
    if (!SLOTS.contains(name)) {
      String value = alter.value();
      context.setting(name); // for PostgreSQL's error, if there is none
      Report outcome = value == null
          ? context.management().resetSettings(name)
          : context.management().changeSettings(Settings.of(Map.of(name, value)));
      if (Boolean.FALSE.equals(outcome.get(0, "in_force"))) {
        context.block.warn(String.valueOf(outcome.get(0, "note")));
      }
      return;
    }
    String plugin = alter.value() == null ? defaultOf(name) : alter.value();
    context
        .management()
        .usePlugin(
            name.substring(name.indexOf('.') + 1), plugin, share -> context.checkStatement());
  }

  private String defaultOf(String setting) {
    Report settings = context.management().settings();
    return IntStream.range(0, settings.rows().size())
        .filter(row -> setting.equals(settings.get(row, "name")))
        .mapToObj(row -> String.valueOf(settings.get(row, "default")))
        .findAny()
        .orElseThrow();
  }

  private void checkTables(Statement.Maintain maintain, ReadTransaction transaction) {
    for (QualifiedName name : maintain.tables()) {
      var unused = InstalledExtensions.withCatalog(
          () -> transaction,
          context.schemas::path,
          true,
          catalog -> catalog.namespaces().relation(name.schema(), name.name()));
    }
  }

  private String maintain(Statement.Maintain maintain) {
    try (ReadTransaction catalog = context.session().beginRead()) {
      checkTables(maintain, catalog);
    }
    if (maintain.command().equals("CHECKPOINT")) {
      context.management().checkpoint();
    } else if (maintain.full()) {
      context.management().compact();
    }
    return maintain.command();
  }

  private Belfry belfry() {
    return context.belfry;
  }
}
