package dev.belfry.sql.session;

import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.collect.Maps;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Reservation;
import dev.belfry.sql.catalog.Actor;
import dev.belfry.sql.catalog.Privilege;
import dev.belfry.sql.catalog.Roles;
import dev.belfry.sql.spi.Notice;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.state.SessionSettings;
import dev.belfry.sql.state.TransactionBlock;
import dev.belfry.sql.syntax.RightsStatement;
import dev.belfry.sql.user.RoleChanges;
import dev.belfry.sql.user.RoleStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Who a session is, and the roles as it sees them. Its transaction's changes to them are stored in
 * one commit with its other changes.
 */
final class SessionRoles implements TransactionBlock.Observer, SessionSettings.Identity {
  private static final int MAX_PENDING = 10_000;

  /** A pending change has its own list of all facts, though it shares the facts themselves. */
  private static final int BYTES_PER_FACT = 16;

  /** {@code result} is what the session sees from then on. */
  private record Pending(
      long moment, Map<String, Long> databases, UnaryOperator<Roles> change, Roles result) {
    /** What it did to a database has gone with that, and is not for another of its name. */
    Roles applyTo(Roles roles, Map<String, Long> databasesNow) {
      Set<String> replaced =
          Maps.difference(databases, databasesNow).entriesDiffering().keySet();
      return replaced.isEmpty()
          ? change.apply(roles)
          : RoleChanges.sparing(replaced, change, roles);
    }
  }

  final RoleStore store;

  private final SessionContext context;
  private final String database;
  private final String login;

  /** Whether it has every right without being any stored user. */
  private final boolean trusted;

  private final List<Pending> pending = new ArrayList<>(0);
  private final Reservation memory;

  /** The owner of the function that is running, if that has its rights. */
  private @Nullable String definer;

  private @Nullable Actor last;

  /** Ends the store's part in the commit that has begun. */
  private @Nullable Runnable afterCommit;

  /** Those of the stored roles that it has logged in as or been set to, at that time. */
  private final Map<String, String> incarnations = new HashMap<>(2);

  SessionRoles(SessionContext context, String login, boolean trusted) {
    this.context = context;
    this.store = new RoleStore(context.belfry);
    this.database = context.session().database().name();
    this.memory = context.session().reserve("the transaction's changes to roles");
    this.login = login;
    this.trusted = trusted;
  }

  /** Lets the session in, with the settings of its database and its user. */
  void logIn() {
    Roles roles = current();
    incarnations.put(login, roles.incarnationOf(login));
    actor().checkInDatabase(Privilege.CONNECT);
    for (List<String> scope : List.of(
        List.of("", ""), List.of(database, ""), List.of("", login), List.of(database, login))) {
      roles.settingsOf(scope.get(0), scope.get(1)).forEach((name, value) -> {
        try {
          context.settings.setDefault(name, value);
        } catch (BelfryException e) {
          context.notice(
              Notice.warning("the default of " + name + " is not used: " + e.getMessage()));
        }
      });
    }
  }

  String login() {
    return login;
  }

  boolean isTrusted() {
    return trusted;
  }

  Roles current() {
    return pending.isEmpty() ? store.current() : pending.get(pending.size() - 1).result;
  }

  /** Whose rights count. */
  Actor actor() {
    String name = definer != null ? definer : context.settings.user();
    Roles roles = current();
    Actor known = last;
    if (known == null || known.roles() != roles || !known.name().equals(name)) {
      known = actorFor(name, roles);
      last = known;
    }
    return known;
  }

  /** Does work with a role's rights, which that work cannot exchange for others. */
  <T extends @Nullable Object> T as(String owner, Supplier<T> work) {
    String outer = definer;
    definer = owner;
    try {
      return work.get();
    } finally {
      definer = outer;
    }
  }

  @Override
  public boolean isSuperuser() {
    return actor().isSuperuser();
  }

  @Override
  public void checkMaySet(String setting, @Nullable String role) {
    if (definer != null) {
      throw SqlError.NOT_PERMITTED.because(
          "a function that runs as its owner cannot set " + setting);
    } else if (role == null || (setting.equals("role") && role.equals("none"))) {
      return;
    } else if (!current().exists(role)) {
      throw SqlError.BAD_PARAMETER.because("there is no role " + quote(role));
    }
    boolean may = setting.equals("role")
        ? actorFor(context.settings.get("session_authorization"), current()).maySet(role)
        : role.equals(login) || actorFor(login, current()).isSuperuser();
    if (!may) {
      throw SqlError.NOT_PERMITTED.because(
          "permission denied to set " + setting + " " + quote(role));
    }
    if (!role.equals(login) && store.current().exists(role)) {
      incarnations.put(role, store.current().incarnationOf(role));
    }
  }

  /** The role that a statement means. */
  String resolve(String written) {
    return switch (written) {
      case RightsStatement.CURRENT_USER -> actor().name();
      case RightsStatement.SESSION_USER -> context.settings.get("session_authorization");
      default -> written;
    };
  }

  /** The change may be made again, to newer roles, and must then check again what it relies on. */
  void change(UnaryOperator<Roles> change) {
    if (context.isGuest) {
      throw SqlError.NOT_SUPPORTED.because(
          "a trigger cannot change roles or databases for a transaction that SQL has not begun");
    }
    if (pending.size() == MAX_PENDING) {
      throw SqlError.LIMIT_EXCEEDED.because(
          "a transaction changes roles at most " + MAX_PENDING + " times");
    }
    if (!context.block.isOpen() && context.isOwnTransaction()) {
      store.change(change);
    } else {
      context.transaction();
      memory.resize((pending.size() + 1L) * current().facts().size() * BYTES_PER_FACT);
      pending.add(new Pending(
          context.block.moment(), context.belfry.databaseIds(), change, change.apply(current())));
    }
  }

  boolean delayCommit() {
    return !pending.isEmpty();
  }

  @Override
  public void committing() {
    if (!pending.isEmpty()) {
      afterCommit = store.changeWith(context.transaction(), roles -> {
        Roles changed = roles;
        for (Pending one : pending) {
          changed = one.applyTo(changed, context.belfry.databaseIds());
        }
        return changed;
      });
      pending.clear();
      memory.close();
    }
  }

  @Override
  public void committed() {}

  @Override
  public CompletableFuture<Void> following(CompletableFuture<Void> commit) {
    Runnable ending = afterCommit;
    afterCommit = null;
    return ending == null ? commit : commit.whenComplete((nothing, failure) -> ending.run());
  }

  @Override
  public void undone(long moment) {
    Runnable ending = afterCommit;
    if (ending != null) {
      afterCommit = null;
      ending.run();
    }
    if (pending.removeIf(one -> one.moment >= moment) && pending.isEmpty()) {
      memory.close();
    }
  }

  private Actor actorFor(String name, Roles roles) {
    String known = incarnations.get(name);
    if (known != null
        && definer == null
        && pending.isEmpty()
        && roles.exists(name)
        && !known.equals(roles.incarnationOf(name))) {
      throw SqlError.NOT_PERMITTED.because(
          "this session's role " + quote(name) + " has been dropped, and another has its name");
    }
    return trusted && name.equals(Roles.HOST)
        ? Actor.trusted(roles, database)
        : Actor.of(roles, database, name);
  }
}
