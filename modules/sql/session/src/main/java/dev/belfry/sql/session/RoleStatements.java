package dev.belfry.sql.session;

import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.belfry.api.BelfryException;
import dev.belfry.api.ReadTransaction;
import dev.belfry.sql.catalog.Acl;
import dev.belfry.sql.catalog.Actor;
import dev.belfry.sql.catalog.DefaultAcl;
import dev.belfry.sql.catalog.Roles;
import dev.belfry.sql.catalog.Roles.Fact;
import dev.belfry.sql.catalog.Roles.Topic;
import dev.belfry.sql.catalog.Securable;
import dev.belfry.sql.spi.Notice;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.state.SessionSettings;
import dev.belfry.sql.syntax.RightsStatement;
import dev.belfry.sql.user.RoleChanges;
import dev.belfry.sql.user.User;
import dev.belfry.sql.user.Users;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Runs the statements that change roles, and what the engine knows of its databases. */
record RoleStatements(SessionContext context) {
  private static final Set<String> ONLY_FROM_SUPERUSERS =
      Set.of("superuser", "replication", "bypassrls");
  private static final int MAX_DEFAULTS = 1000;
  private static final int MAX_DEFAULT_CHARACTERS = 100_000;

  /** Returns the command tag. */
  String run(RightsStatement statement) {
    if (context.block.isOpen()) {
      context.block.checkWritable();
    }
    if (statement instanceof RightsStatement.PutRole put) {
      put(put);
      return put.create() ? "CREATE ROLE" : "ALTER ROLE";
    } else if (statement instanceof RightsStatement.DropRoles drop) {
      drop.names().forEach(name -> drop(name, drop.ifExists()));
      return "DROP ROLE";
    } else if (statement instanceof RightsStatement.GrantRoles grant) {
      grant
          .roles()
          .forEach(role -> require(
              actor().administers(roles().existing(role)), "grant or revoke role " + quote(role)));
      context.roles.change(granting(grant));
      return grant.grant() ? "GRANT ROLE" : "REVOKE ROLE";
    } else if (statement instanceof RightsStatement.SetDefault set) {
      setDefault(set);
      return set.role().isEmpty() && !set.database().isEmpty() ? "ALTER DATABASE" : "ALTER ROLE";
    } else if (statement instanceof RightsStatement.MarkTemplate mark) {
      require(actor().actsFor(roles().ownerOf(existing(mark.database()))), "alter the database");
      context.roles.change(roles -> roles.markingTemplate(mark.database(), mark.isTemplate()));
      return "ALTER DATABASE";
    } else if (statement instanceof RightsStatement.GiveDatabase give) {
      require(
          actor().actsFor(roles().ownerOf(existing(give.database()))) && actor().has("createdb"),
          "give the database away");
      String owner = actor().checkMayGiveTo(context.roles.resolve(give.owner()));
      context.roles.change(
          roles -> roles.with(Fact.of(Topic.OWNER, give.database()), roles.existing(owner)));
      return "ALTER DATABASE";
    }
    context.transaction();
    context.block.checkWritable();
    return new StatementRunner(context)
        .withExtensions(
            (catalog, frame) -> new GrantStatements(context, catalog, frame).run(statement));
  }

  /** Returns its name, and fails unless there is such a database. */
  String existing(String database) {
    Users.checkNotReserved(database);
    return context.belfry.database(database).name();
  }

  private void put(RightsStatement.PutRole put) {
    String name = context.roles.resolve(put.name());
    Actor actor = actor();
    boolean ownPassword =
        !put.create() && name.equals(actor.name()) && put.attributes().isEmpty();
    require(
        ownPassword
            || (actor.has("createrole")
                && (put.create() || actor.administers(roles().existing(name)))),
        put.create() ? "create a role" : "alter role " + quote(name));
    put.attributes()
        .forEach((attribute, isGiven) -> require(
            (put.create() && !isGiven)
                || (ONLY_FROM_SUPERUSERS.contains(attribute)
                    ? actor.isSuperuser()
                    : !attribute.equals("createdb") || actor.has(attribute)),
            "give or take " + Ascii.toUpperCase(attribute)));
    put.memberships().stream()
        .flatMap(grant -> grant.roles().stream().map(context.roles::resolve))
        .forEach(role ->
            require(role.equals(name) || actor.administers(role), "grant role " + quote(role)));
    if (put.create() && (name.startsWith("pg_") || name.matches("public|none"))) {
      throw new BelfryException("42939", quote(name) + " cannot be the name of a role");
    }
    String verifier = put.password() == null ? null : User.verifierOf(put.password());
    List<UnaryOperator<Roles>> grants =
        put.memberships().stream().map(this::granting).toList();
    context.roles.change(roles -> {
      if (put.create()
          && (actor.isSuperuser()
              ? roles.facts().containsKey(Fact.of(Topic.ROLE, name))
              : roles.exists(name))) {
        throw SqlError.DUPLICATE_OBJECT.because("role " + quote(name) + " already exists");
      }
      Roles changed = RoleChanges.put(
          roles, put.create() ? name : roles.existing(name), put.attributes(), verifier);
      if (put.create() && !actor.isSuperuser()) {
        changed = RoleChanges.grant(
            changed, name, actor.name(), Map.of("admin", true, "inherit", false, "set", false));
      }
      for (UnaryOperator<Roles> grant : grants) {
        changed = grant.apply(changed);
      }
      return changed;
    });
  }

  private UnaryOperator<Roles> granting(RightsStatement.GrantRoles grant) {
    List<String> granted = grant.roles().stream().map(context.roles::resolve).toList();
    List<String> members = grant.members().stream().map(context.roles::resolve).toList();
    return roles -> {
      Roles changed = roles;
      for (List<String> pair : Lists.cartesianProduct(granted, members)) {
        changed = grant.grant()
            ? RoleChanges.grant(changed, pair.get(0), pair.get(1), grant.options())
            : RoleChanges.revoke(changed, pair.get(0), pair.get(1), grant.options());
      }
      return changed;
    };
  }

  private void drop(String name, boolean ifExists) {
    require(actor().has("createrole"), "drop a role");
    if (ifExists && !roles().exists(name)) {
      context.notice(Notice.of("there is no role " + quote(name) + ", so nothing is done"));
      return;
    }
    require(actor().administers(roles().existing(name)), "drop role " + quote(name));
    if (!name.equals(Roles.HOST)) { // which stays a role, though no longer a user
      checkUnused(name);
    }
    if (!context.roles.isTrusted()
        && (name.equals(actor().name()) || name.equals(context.setting("session_authorization")))) {
      throw SqlError.IN_USE.because("a user cannot drop itself");
    }
    context.roles.change(roles -> RoleChanges.drop(roles, name));
  }

  /** A later role of the same name must not come into what this one leaves. */
  private void checkUnused(String role) {
    for (String database : context.belfry.databases()) {
      boolean isOpen = database.equals(actor().database()) && context.block.isOpen();
      if (roles().ownerOf(database).equals(role)
          || roles().aclOf(database).filter(acl -> acl.mentions(role)).isPresent()
          || (isOpen
              ? isUsed(role, context.transaction())
              : context.belfry.database(database).read(transaction -> isUsed(role, transaction)))) {
        throw SqlError.DEPENDENT_OBJECTS
            .because("role %s owns something, or has privileges, in database %s"
                .formatted(quote(role), quote(database)))
            .with(BelfryException.Field.HINT, "Use REASSIGN OWNED and DROP OWNED there first.");
      }
    }
  }

  private static boolean isUsed(String role, ReadTransaction transaction) {
    return DefaultAcl.all(transaction).values().stream()
            .anyMatch(one -> one.role().equals(role) || one.acl().mentions(role))
        || transaction.objects().stream()
            .filter(object ->
                Securable.of(object.kind()).isPresent() || object.kind().equals("channel"))
            .anyMatch(object -> object.owner().equals(role)
                || Acl.of(transaction, object).filter(acl -> acl.mentions(role)).isPresent());
  }

  private void setDefault(RightsStatement.SetDefault set) {
    String database = set.database().isEmpty() ? "" : existing(set.database());
    String role = set.role().isEmpty() ? "" : roles().existing(context.roles.resolve(set.role()));
    Actor actor = actor();
    require(
        role.isEmpty()
            ? (database.isEmpty() ? actor.isSuperuser() : actor.actsFor(roles().ownerOf(database)))
            : role.equals(actor.name()) || (actor.has("createrole") && actor.administers(role)),
        "set that default");
    String name = set.setting().name();
    if (name == null) {
      context.roles.change(roles -> roles.without(key -> key.topic() == Topic.SETTING
          && key.first().equals(database)
          && key.second().equals(role)));
      return;
    }
    String written =
        set.setting().fromCurrent() ? context.setting(name) : set.setting().value();
    String value = written == null ? null : context.settings.normalize(name, written);
    Fact setting = new Fact(Topic.SETTING, database, role, SessionSettings.spellingOf(name));
    context.roles.change(
        roles -> value == null ? roles.with(setting, null) : withDefault(roles, setting, value));
  }

  /** Any user may set its own defaults, and the server keeps them all in memory. */
  private static Roles withDefault(Roles roles, Fact setting, String value) {
    Roles changed = roles.with(setting, value);
    Map<String, String> defaults = changed.settingsOf(setting.first(), setting.second());
    if (defaults.size() > MAX_DEFAULTS
        || defaults.entrySet().stream()
                .mapToLong(one -> one.getKey().length() + one.getValue().length())
                .sum()
            > MAX_DEFAULT_CHARACTERS) {
      throw SqlError.LIMIT_EXCEEDED.because(
          "a role or a database has at most %d defaults, of %d characters in all"
              .formatted(MAX_DEFAULTS, MAX_DEFAULT_CHARACTERS));
    }
    return changed;
  }

  private Actor actor() {
    return context.actor();
  }

  private Roles roles() {
    return context.roles.current();
  }

  private void require(boolean may, String action) {
    if (!may) {
      throw SqlError.NOT_PERMITTED.because(
          "permission denied: " + quote(actor().name()) + " may not " + action);
    }
  }
}
