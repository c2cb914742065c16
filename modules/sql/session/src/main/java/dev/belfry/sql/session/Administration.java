package dev.belfry.sql.session;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.Belfry;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Report;
import dev.belfry.api.Settings;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.Statement;
import dev.belfry.sql.user.User;
import dev.belfry.sql.user.Users;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Runs the statements that act on the whole engine. None is transactional. */
record Administration(SessionContext context) {
  private static final Set<String> SLOTS =
      Set.of("belfry.queue", "belfry.registry", "belfry.index", "belfry.scan");

  /** Returns the command tag. */
  String run(Statement.Administration statement) {
    if (statement instanceof Statement.Maintain maintain && maintain.command().equals("ANALYZE")) {
      maintain.tables().forEach(context.transaction()::table);
      return "ANALYZE";
    }
    if (context.block.isOpen()) {
      throw SqlError.ACTIVE_TRANSACTION.because("this statement cannot run inside a transaction");
    }
    if (!isOpenToAll(statement)) {
      checkAdministrator();
    }
    if (statement instanceof Statement.CreateDatabase create) {
      Users.checkNotReserved(create.name());
      belfry().createDatabase(create.name());
      return "CREATE DATABASE";
    } else if (statement instanceof Statement.DropDatabase drop) {
      Users.checkNotReserved(drop.name());
      if (!drop.ifExists() || belfry().databases().contains(drop.name())) {
        belfry().dropDatabase(drop.name());
      }
      return "DROP DATABASE";
    } else if (statement instanceof Statement.PutUser put) {
      Users.of(belfry()).change(put.name(), put.create(), put.password(), put.admin());
      return put.create() ? "CREATE ROLE" : "ALTER ROLE";
    } else if (statement instanceof Statement.DropUser drop) {
      dropUser(drop);
      return "DROP ROLE";
    } else if (statement instanceof Statement.AlterSystem alter) {
      alterSystem(alter);
      return "ALTER SYSTEM";
    }
    return maintain((Statement.Maintain) statement);
  }

  /** Anybody may change their own password, and ask for a vacuum that does nothing. */
  private boolean isOpenToAll(Statement.Administration statement) {
    if (statement instanceof Statement.PutUser put) {
      return !put.create() && put.admin() == null && put.name().equals(context.user());
    }
    return statement instanceof Statement.Maintain maintain
        && maintain.command().equals("VACUUM")
        && !maintain.full();
  }

  /** Looked up each time, so that taking the right away also affects open sessions. */
  private void checkAdministrator() {
    if (!context.trusted
        && Users.of(belfry()).find(context.user()).filter(User::isAdministrator).isEmpty()) {
      throw SqlError.NOT_PERMITTED.because(
          "only an administrator may do this, and " + quote(context.user()) + " is none");
    }
  }

  private void dropUser(Statement.DropUser drop) {
    if (!context.trusted && drop.name().equals(context.user())) {
      throw SqlError.IN_USE.because("a user cannot drop itself");
    }
    if (!Users.of(belfry()).remove(drop.name()) && !drop.ifExists()) {
      throw SqlError.UNKNOWN_OBJECT.because("there is no user " + quote(drop.name()));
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

  private String maintain(Statement.Maintain maintain) {
    try (ReadTransaction catalog = context.session().beginRead()) {
      maintain.tables().forEach(catalog::table);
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
