package dev.belfry.sql.pgcatalog.model;

import dev.belfry.api.CatalogObject;
import dev.belfry.sql.catalog.Acl;
import dev.belfry.sql.catalog.Actor;
import dev.belfry.sql.catalog.Privilege;
import dev.belfry.sql.catalog.Roles;
import dev.belfry.sql.catalog.Securable;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Who may do what, in the catalog's terms. */
public record Rights(Inventory inventory) {
  public static String ownerOf(CatalogObject object) {
    return object.oid() == CatalogObject.PUBLIC_SCHEMA && object.owner().equals(Roles.HOST)
        ? Roles.DATABASE_OWNER
        : object.owner();
  }

  /** The items of an object's list, unless it still has the usual. */
  public Optional<List<String>> items(long oid) {
    return inventory
        .transaction()
        .findObject(oid)
        .filter(object -> Securable.of(object.kind()).isPresent())
        .flatMap(object -> Acl.of(inventory.transaction(), object)
            .map(acl -> shown(acl, object).items()));
  }

  /** What holds for an object. A bundle's belongs to the host, and everybody may read or use it. */
  public Acl acl(long oid, Securable kind) {
    return inventory
        .transaction()
        .findObject(oid)
        .map(object -> Acl.of(inventory.transaction(), object)
            .orElseGet(() -> Acl.usual(kind, object.owner())))
        .orElseGet(() -> Acl.usual(kind, Roles.HOST)
            .with(new Acl.Grant(
                Acl.PUBLIC,
                Roles.HOST,
                kind == Securable.TABLE
                    ? Privilege.SELECT
                    : kind == Securable.ROUTINE ? Privilege.EXECUTE : Privilege.USAGE,
                false)));
  }

  /** Whether the user owns an object, or has any privilege on it. */
  public boolean hasAny(long oid, String owner, Securable kind) {
    Actor actor = inventory.session().actor();
    return actor.actsFor(owner)
        || acl(oid, kind).grants().stream()
            .anyMatch(grant -> actor.inherited().contains(grant.grantee()));
  }

  private static Acl shown(Acl acl, CatalogObject object) {
    UnaryOperator<String> renamed = role -> role.equals(object.owner()) ? ownerOf(object) : role;
    return new Acl(acl.grants().stream()
        .map(grant -> new Acl.Grant(
            renamed.apply(grant.grantee()),
            renamed.apply(grant.grantor()),
            grant.privilege(),
            grant.isGrantable()))
        .toList());
  }
}
