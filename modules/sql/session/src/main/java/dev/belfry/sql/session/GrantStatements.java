package dev.belfry.sql.session;

import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.base.Ascii;
import dev.belfry.api.BelfryException;
import dev.belfry.api.CatalogObject;
import dev.belfry.api.ObjectLock;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.catalog.Acl;
import dev.belfry.sql.catalog.Acl.Grant;
import dev.belfry.sql.catalog.Actor;
import dev.belfry.sql.catalog.DefaultAcl;
import dev.belfry.sql.catalog.Privilege;
import dev.belfry.sql.catalog.Roles;
import dev.belfry.sql.catalog.Securable;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.executor.definition.NamedObjects;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.RightsStatement;
import dev.belfry.sql.syntax.RightsStatement.Change;
import dev.belfry.sql.syntax.RoutineStatement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Runs the statements that change privileges, and those that dispose of all that a role has. */
record GrantStatements(SessionContext context, StatementCatalog catalog, Frame frame) {
  /** Returns the command tag. */
  String run(RightsStatement statement) {
    if (statement instanceof RightsStatement.AlterDefaults defaults) {
      alterDefaults(defaults);
      return "ALTER DEFAULT PRIVILEGES";
    } else if (statement instanceof RightsStatement.Disown disown) {
      disown.roles().forEach(role -> disown(actedFor(role), disown));
      return disown.heir() == null ? "DROP OWNED" : "REASSIGN OWNED";
    }
    RightsStatement.Grant grant = (RightsStatement.Grant) statement;
    Change change = grant.change();
    for (RoutineStatement.Target target : grant.targets()) {
      if (change.kind().equals("database")) {
        changeDatabase(new RoleStatements(context).existing(target.name().name()), change);
      } else {
        NamedObjects names = new NamedObjects(transaction(), catalog, frame);
        (grant.inSchemas()
                ? names.allIn(target.name().name(), change.kind())
                : List.of(names.find(change.kind(), target)))
            .forEach(object ->
                change(transaction().lockObject(object.oid(), ObjectLock.CHANGE), change));
      }
    }
    return change.grant() ? "GRANT" : "REVOKE";
  }

  private void change(CatalogObject object, Change change) {
    Securable kind = Securable.of(object.kind()).orElseThrow();
    Acl before = Acl.of(transaction(), object).orElseGet(() -> Acl.usual(kind, object.owner()));
    changed(before, change, kind, object.name(), object.owner(), context.actor().owns(object))
        .store(transaction(), object);
  }

  private void changeDatabase(String name, Change change) {
    Actor actor = context.actor();
    context.roles.change(roles -> {
      String owner = roles.ownerOf(name);
      Acl before = roles.aclOf(name).orElseGet(() -> Acl.usual(Securable.DATABASE, owner));
      return roles.withAcl(
          name, changed(before, change, Securable.DATABASE, name, owner, actor.actsFor(owner)));
    });
  }

  /** One who does not own it grants as whichever of their roles has been given the option. */
  private Acl changed(
      Acl before, Change change, Securable kind, String name, String owner, boolean owns) {
    Actor actor = context.actor();
    List<Grant> held = before.grants().stream()
        .filter(grant -> actor.inherited().contains(grant.grantee()))
        .toList();
    if (!owns && held.isEmpty()) {
      throw Actor.denied(Ascii.toLowerCase(kind.name()), name);
    }
    Acl acl = before;
    for (Privilege privilege : privilegesOf(change, kind)) {
      String grantor = owns
          ? owner
          : held.stream()
              .filter(grant -> grant.privilege() == privilege && grant.isGrantable())
              .map(Grant::grantee)
              .findFirst()
              .orElse(null);
      if (grantor == null) {
        context.block.warn("some privileges on " + quote(name) + " are not " + quote(actor.name())
            + "'s to give or take");
        continue;
      }
      for (String written : change.grantees()) {
        Grant grant =
            new Grant(granteeOf(written, change), grantor, privilege, change.grantOption());
        acl = change.grant() ? acl.with(grant) : acl.without(grant);
      }
    }
    Acl founded = acl.founded(owner);
    if (!change.cascade() && !founded.equals(acl)) {
      throw SqlError.DEPENDENT_OBJECTS.because(
          "others have been granted that privilege through it; add CASCADE");
    }
    return founded;
  }

  private String granteeOf(String written, Change change) {
    if (!written.equals(Acl.PUBLIC)) {
      return context.roles.current().existing(context.roles.resolve(written));
    } else if (change.grant() && change.grantOption()) {
      throw new BelfryException("0LP01", "PUBLIC cannot have a grant option");
    }
    return written;
  }

  private static Collection<Privilege> privilegesOf(Change change, Securable kind) {
    List<Privilege> privileges = new ArrayList<>();
    for (String name : change.privileges()) {
      Privilege privilege = Privilege.named(name)
          .orElseThrow(() -> SqlError.SYNTAX.because("there is no privilege " + quote(name)));
      if (kind.privileges.contains(privilege)) {
        privileges.add(privilege);
      } else if (kind != Securable.SEQUENCE || !change.kind().equals("table")) {
        throw new BelfryException("0LP01", "a " + change.kind() + " has no privilege " + privilege);
      }
    }
    return change.privileges().isEmpty() ? kind.privileges : privileges;
  }

  private void alterDefaults(RightsStatement.AlterDefaults statement) {
    Change change = statement.change();
    Securable kind = Securable.of(change.kind())
        .filter(found -> found != Securable.DATABASE
            && (found != Securable.SCHEMA || statement.schemas().isEmpty()))
        .orElseThrow(() ->
            new BelfryException("0LP01", "a " + change.kind() + " has no such default privileges"));
    NamedObjects names = new NamedObjects(transaction(), catalog, frame);
    List<Long> places = statement.schemas().isEmpty()
        ? List.of(CatalogObject.NO_SCHEMA)
        : statement.schemas().stream().map(schema -> names.schema(schema).oid()).toList();
    for (String written : statement.roles()) {
      for (long place : places) {
        String role = actedFor(written);
        changeDefault(
            DefaultAcl.usual(kind, role, place), acl -> changed(acl, change, kind, "", role, true));
      }
    }
  }

  /** It is kept only while it differs from the usual. */
  private void changeDefault(DefaultAcl usual, UnaryOperator<Acl> change) {
    Acl acl = usual.acl();
    for (Map.Entry<Long, DefaultAcl> old : DefaultAcl.all(transaction()).entrySet()) {
      if (old.getValue().isLike(usual)) {
        acl = old.getValue().acl();
        transaction().dropObject(old.getKey());
      }
    }
    acl = change.apply(acl);
    if (!Set.copyOf(acl.grants()).equals(Set.copyOf(usual.acl().grants()))) {
      transaction()
          .create(new DefaultAcl(usual.kind(), usual.role(), usual.schemaOid(), acl).definition());
    }
  }

  private void disown(String role, RightsStatement.Disown statement) {
    String heir = statement.heir() == null
        ? null
        : context.actor().checkMayGiveTo(actedFor(statement.heir()));
    List<CatalogObject> objects = transaction().objects().stream()
        .filter(
            object -> Securable.of(object.kind()).isPresent() || object.kind().equals("channel"))
        .toList();
    List<CatalogObject> owned = objects.stream()
        .filter(object -> object.owner().equals(role) && !object.kind().equals("database"))
        .toList();
    if (heir != null) {
      owned.forEach(object -> transaction().setOwner(object.oid(), heir));
      context.belfry.databases().stream()
          .filter(database -> context.roles.current().ownerOf(database).equals(role))
          .forEach(database -> context.roles.change(
              roles -> roles.with(Roles.Fact.of(Roles.Topic.OWNER, database), heir)));
      return;
    }
    Predicate<Grant> ofOthers = grant -> !grant.grantee().equals(role);
    for (CatalogObject object : objects) {
      Acl.of(transaction(), object)
          .filter(acl -> acl.mentions(role) && !object.owner().equals(role))
          .ifPresent(
              acl -> acl.retaining(ofOthers).founded(object.owner()).store(transaction(), object));
    }
    for (DefaultAcl one : DefaultAcl.all(transaction()).values()) {
      DefaultAcl usual = DefaultAcl.usual(one.kind(), one.role(), one.schemaOid());
      changeDefault(usual, acl -> one.role().equals(role) ? usual.acl() : acl.retaining(ofOthers));
    }
    for (String database : context.belfry.databases()) {
      context.roles.change(roles -> roles
          .aclOf(database)
          .filter(acl -> !roles.ownerOf(database).equals(role))
          .map(acl ->
              roles.withAcl(database, acl.retaining(ofOthers).founded(roles.ownerOf(database))))
          .orElse(roles));
    }
    new NamedObjects(transaction(), catalog, frame).drop(owned, statement.cascade());
  }

  private String actedFor(String written) {
    String role = context.roles.current().existing(context.roles.resolve(written));
    if (!context.actor().actsFor(role)) {
      throw SqlError.NOT_PERMITTED.because(
          "permission denied: that needs the privileges of role " + quote(role));
    }
    return role;
  }

  private WriteTransaction transaction() {
    return context.transaction();
  }
}
