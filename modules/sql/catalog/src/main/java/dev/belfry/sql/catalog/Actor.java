package dev.belfry.sql.catalog;

import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.collect.ImmutableSet;
import dev.belfry.api.BelfryException;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.Channel;
import dev.belfry.api.ReadTransaction;
import dev.belfry.sql.spi.error.SqlError;
import java.util.Arrays;
import java.util.Set;

/**
 * A role at work in a database. Immutable.
 *
 * @param inherited the roles whose privileges it has, with itself and {@link Acl#PUBLIC}
 */
public record Actor(
    Roles roles, String database, String name, boolean isSuperuser, Set<String> inherited) {
  /** For look-ups that no user's statement makes. */
  public static final Actor HOST = trusted(Roles.NONE, "");

  public static Actor of(Roles roles, String database, String name) {
    return new Actor(
        roles,
        database,
        name,
        roles.attributesOf(name).contains("superuser"),
        ImmutableSet.<String>builder()
            .addAll(roles.reachedFrom(name, "inherit"))
            .add(Acl.PUBLIC)
            .build());
  }

  /** The code that holds the engine, and so has every right whatever its role says. */
  public static Actor trusted(Roles roles, String database) {
    return new Actor(roles, database, Roles.HOST, true, Set.of(Roles.HOST, Acl.PUBLIC));
  }

  /** Another role in the same place, such as the owner of a view. */
  public Actor as(String other) {
    return other.equals(name) ? this : of(roles, database, other);
  }

  public boolean has(String attribute) {
    return isSuperuser || roles.attributesOf(name).contains(attribute);
  }

  public boolean actsFor(String role) {
    return isSuperuser || inherited.contains(role);
  }

  public boolean maySet(String role) {
    return isSuperuser || roles.reachedFrom(name, "set").contains(role);
  }

  /** Whether it may grant a role to others. */
  public boolean administers(String role) {
    return isSuperuser
        || (!roles.attributesOf(role).contains("superuser")
            && inherited.stream()
                .anyMatch(own ->
                    roles.membershipsOf(own).getOrDefault(role, Set.of()).contains("admin")));
  }

  /**
   * The schema {@code public} also belongs to whoever owns the database. A routine or a view can
   * act with its owner's rights, so one of a superuser is only for those who may become that.
   */
  public boolean owns(CatalogObject object) {
    if (object.kind().matches("routine|view")
        && roles.attributesOf(object.owner()).contains("superuser")) {
      return maySet(object.owner());
    }
    return actsFor(object.owner())
        || (object.oid() == CatalogObject.PUBLIC_SCHEMA && actsFor(roles.ownerOf(database)));
  }

  public boolean may(Privilege privilege, Acl acl) {
    return isSuperuser
        || acl.grants().stream()
            .anyMatch(
                grant -> grant.privilege() == privilege && inherited.contains(grant.grantee()));
  }

  public boolean may(Privilege privilege, CatalogObject object, ReadTransaction transaction) {
    return isSuperuser
        || (object.oid() == CatalogObject.PUBLIC_SCHEMA && actsFor(roles.ownerOf(database)))
        || may(
            privilege,
            Acl.of(transaction, object)
                .orElseGet(
                    () -> Acl.usual(Securable.of(object.kind()).orElseThrow(), object.owner())));
  }

  /** A feed takes the right to read its table. */
  public boolean mayHear(Channel channel, ReadTransaction transaction) {
    return isSuperuser
        || channel.table().stream()
            .flatMap(table ->
                transaction.findObject(transaction.oidOf(transaction.table(table))).stream())
            .allMatch(table ->
                may(Privilege.SELECT, table, transaction) && !needsPolicy(table, transaction));
  }

  /** Whether a table's row-level security applies to it. */
  public boolean needsPolicy(CatalogObject table, ReadTransaction transaction) {
    return !has("bypassrls")
        && TableTrait.ROW_SECURITY.isOn(transaction, table.oid())
        && (!owns(table) || TableTrait.FORCED_ROW_SECURITY.isOn(transaction, table.oid()));
  }

  public boolean mayInDatabase(Privilege privilege, String other) {
    return may(
        privilege,
        roles.aclOf(other).orElseGet(() -> Acl.usual(Securable.DATABASE, roles.ownerOf(other))));
  }

  /** Fails unless it has one of the privileges. */
  public void check(CatalogObject object, ReadTransaction transaction, Privilege... any) {
    if (!isSuperuser
        && Arrays.stream(any).noneMatch(privilege -> may(privilege, object, transaction))) {
      throw denied(object.kind(), object.name());
    }
  }

  public void checkInDatabase(Privilege privilege) {
    if (!mayInDatabase(privilege, database)) {
      throw denied("database", database);
    }
  }

  public void checkOwns(CatalogObject object) {
    if (!owns(object)) {
      throw SqlError.NOT_PERMITTED.because(
          "only the owner of " + object.kind() + " " + quote(object.name()) + " may do this");
    }
  }

  /** Fails unless it may make a role an object's owner. Returns that role. */
  public String checkMayGiveTo(String role) {
    if (!maySet(roles.existing(role))) {
      throw SqlError.NOT_PERMITTED.because(quote(name) + " may not act as role " + quote(role));
    }
    return role;
  }

  /** In PostgreSQL's words, which programs look for. */
  public static BelfryException denied(String kind, String name) {
    return SqlError.NOT_PERMITTED.because("permission denied for " + kind + " " + name);
  }
}
