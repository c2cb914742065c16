package dev.belfry.sql.pgcatalog.standard;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import dev.belfry.sql.catalog.Acl;
import dev.belfry.sql.catalog.Actor;
import dev.belfry.sql.catalog.Privilege;
import dev.belfry.sql.catalog.Securable;
import dev.belfry.sql.pgcatalog.model.ColumnEntry;
import dev.belfry.sql.pgcatalog.model.RelationEntry;
import dev.belfry.sql.pgcatalog.relation.Rows;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The privileges that the user has given or been given, and the roles that it acts for. */
final class GrantRows {
  record Granted(RelationEntry table, @Nullable ColumnEntry column, Acl.Grant grant) {}

  private static final ImmutableSet<Privilege> OF_COLUMNS =
      ImmutableSet.of(Privilege.INSERT, Privilege.SELECT, Privilege.UPDATE, Privilege.REFERENCES);

  private GrantRows() {}

  static Rows<Granted> ofTables() {
    return described(Rows.ofNamedRelations("table_name", 8, GrantRows::grantsOn))
        .with("with_hierarchy", one -> one.grant.privilege() == Privilege.SELECT);
  }

  static Rows<Granted> ofColumns() {
    return described(Rows.ofNamedRelations(
            "table_name",
            40,
            table -> grantsOn(table)
                .filter(one -> OF_COLUMNS.contains(one.grant.privilege()))
                .flatMap(one ->
                    table.columns().stream().map(column -> new Granted(table, column, one.grant)))))
        .with("column_name", one -> requireNonNull(one.column).name());
  }

  static Rows<String> enabledRoles() {
    return Rows.<String>of(
            5,
            inventory -> inventory.session().actor().roles().names().stream()
                .filter(inventory.session().actor()::actsFor))
        .with("role_name", name -> name);
  }

  private static Rows<Granted> described(Rows<Granted> rows) {
    return rows.naming("table", Granted::table)
        .with("grantor", one -> one.grant.grantor())
        .with(
            "grantee",
            one -> one.grant.grantee().equals(Acl.PUBLIC) ? "PUBLIC" : one.grant.grantee())
        .with("privilege_type", one -> one.grant.privilege())
        .with(
            "is_grantable",
            one -> one.grant.isGrantable() || one.grant.grantee().equals(one.table.owner()));
  }

  private static Stream<Granted> grantsOn(RelationEntry relation) {
    Actor actor = relation.inventory().session().actor();
    return TableRows.shown(relation, "rpv")
        .flatMap(
            table -> table.inventory().rights().acl(table.oid(), Securable.TABLE).grants().stream())
        .filter(grant -> grant.privilege() != Privilege.MAINTAIN
            && (actor.actsFor(grant.grantor()) || actor.inherited().contains(grant.grantee())))
        .map(grant -> new Granted(relation, null, grant));
  }
}
