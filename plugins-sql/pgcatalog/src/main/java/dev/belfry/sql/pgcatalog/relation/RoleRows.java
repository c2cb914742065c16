package dev.belfry.sql.pgcatalog.relation;

import dev.belfry.sql.catalog.Acl;
import dev.belfry.sql.catalog.DefaultAcl;
import dev.belfry.sql.catalog.Introspection;
import dev.belfry.sql.catalog.Roles;
import dev.belfry.sql.pgcatalog.model.Inventory;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The roles with their defaults, and the databases. */
final class RoleRows {
  private static final String HIDDEN_PASSWORD = "********";
  private static final int UTF8 = 6;

  record Role(String name, Roles roles) {
    boolean has(String attribute) {
      return roles.exists(name) && roles.attributesOf(name).contains(attribute);
    }
  }

  record Membership(String member, String role, Set<String> options) {}

  /** An empty database or role is each. */
  record Defaults(String database, String role) {}

  private RoleRows() {}

  static Rows<Role> roles() {
    return Rows.<Role>of(5, RoleRows::all)
        .role("oid", Role::name)
        .with("rolname", Role::name)
        .with("rolsuper", role -> role.has("superuser"))
        .with("rolinherit", role -> role.has("inherit"))
        .with("rolcreaterole", role -> role.has("createrole"))
        .with("rolcreatedb", role -> role.has("createdb"))
        .with("rolcanlogin", role -> role.has("login"))
        .with("rolreplication", role -> role.has("replication"))
        .with("rolbypassrls", role -> role.has("bypassrls"))
        .fixed(-1, "rolconnlimit")
        .fixed(HIDDEN_PASSWORD, "rolpassword")
        .with("rolconfig", role -> assignments(role.roles.settingsOf("", role.name)));
  }

  static Rows<Role> users() {
    return Rows.<Role>of(5, inventory -> all(inventory).filter(role -> role.has("login")))
        .role("usesysid", Role::name)
        .with("usename", Role::name)
        .with("usesuper", role -> role.has("superuser"))
        .with("usecreatedb", role -> role.has("createdb"))
        .with("userepl", role -> role.has("replication"))
        .with("usebypassrls", role -> role.has("bypassrls"))
        .fixed(HIDDEN_PASSWORD, "passwd")
        .with("useconfig", role -> assignments(role.roles.settingsOf("", role.name)));
  }

  static Rows<Membership> memberships() {
    return Rows.<Membership>of(
            5,
            inventory -> rolesOf(inventory).names().stream()
                .flatMap(member -> rolesOf(inventory).membershipsOf(member).entrySet().stream()
                    .map(one -> new Membership(member, one.getKey(), one.getValue()))))
        .role("oid", one -> one.member + '\0' + one.role)
        .role("roleid", Membership::role)
        .role("member", Membership::member)
        .role("grantor", one -> Roles.HOST)
        .with("admin_option", one -> one.options.contains("admin"))
        .with("inherit_option", one -> one.options.contains("inherit"))
        .with("set_option", one -> one.options.contains("set"));
  }

  static Rows<Defaults> settings() {
    return Rows.<Defaults>of(
            5,
            inventory -> rolesOf(inventory).facts().keySet().stream()
                .filter(key -> key.topic() == Roles.Topic.SETTING)
                .map(key -> new Defaults(key.first(), key.second()))
                .distinct())
        .from("setdatabase", (one, inventory) -> oidOfDatabase(one.database, inventory))
        .with("setrole", one -> one.role.isEmpty() ? 0 : Roles.oidOf(one.role))
        .from(
            "setconfig",
            (one, inventory) -> assignments(rolesOf(inventory).settingsOf(one.database, one.role)));
  }

  static Rows<Map.Entry<Long, DefaultAcl>> defaultPrivileges() {
    return Rows.<Map.Entry<Long, DefaultAcl>>of(
            5, inventory -> DefaultAcl.all(inventory.transaction()).entrySet().stream())
        .with("oid", Map.Entry::getKey)
        .role("defaclrole", one -> one.getValue().role())
        .with("defaclnamespace", one -> one.getValue().schemaOid())
        .with("defaclobjtype", one -> switch (one.getValue().kind()) {
          case TABLE -> 'r';
          case SEQUENCE -> 'S';
          case ROUTINE -> 'f';
          case TYPE -> 'T';
          default -> 'n';
        })
        .with("defaclacl", one -> one.getValue().acl().items());
  }

  static Rows<Introspection.NamedDatabase> databases() {
    return Rows.<Introspection.NamedDatabase>of(
            5, inventory -> inventory.session().databases().stream())
        .with("oid", Introspection.NamedDatabase::oid)
        .with("datname", Introspection.NamedDatabase::name)
        .from("datdba", (one, inventory) -> Roles.oidOf(rolesOf(inventory).ownerOf(one.name())))
        .fixed(UTF8, "encoding")
        .fixed('c', "datlocprovider")
        .from("datistemplate", (one, inventory) -> rolesOf(inventory).isTemplate(one.name()))
        .fixed(true, "datallowconn")
        .fixed(-1, "datconnlimit")
        .fixed(AccessMethodRows.DEFAULT_TABLESPACE, "dattablespace")
        .fixed("C", "datcollate", "datctype")
        .from("datacl", (one, inventory) -> rolesOf(inventory).aclOf(one.name()).map(Acl::items));
  }

  /** 0 if there is none. */
  static long oidOfDatabase(String name, Inventory inventory) {
    return inventory.session().databases().stream()
        .filter(one -> one.name().equals(name))
        .mapToLong(Introspection.NamedDatabase::oid)
        .findAny()
        .orElse(0);
  }

  static @Nullable List<String> assignments(Map<String, String> values) {
    return values.isEmpty()
        ? null
        : values.entrySet().stream()
            .map(one -> one.getKey() + "=" + one.getValue())
            .toList();
  }

  private static Stream<Role> all(Inventory inventory) {
    Roles roles = rolesOf(inventory);
    return Stream.concat(roles.names().stream(), Stream.of(Roles.DATABASE_OWNER))
        .map(name -> new Role(name, roles));
  }

  private static Roles rolesOf(Inventory inventory) {
    return inventory.session().actor().roles();
  }
}
