package dev.belfry.sql.syntax;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A statement about roles, databases or what they may do. PUBLIC is the role with the empty name.
 */
public sealed interface RightsStatement {
  /** What stands for the name of the user whose rights count. No name has this form. */
  String CURRENT_USER = "\0current_user";

  String SESSION_USER = "\0session_user";

  /**
   * CREATE ROLE or ALTER ROLE.
   *
   * @param attributes those that are written, such as {@code login}, and whether they are given
   * @param password null if it stays; empty for none
   * @param memberships what CREATE grants at once
   */
  record PutRole(
      String name,
      boolean create,
      Map<String, Boolean> attributes,
      @Nullable String password,
      List<GrantRoles> memberships)
      implements RightsStatement {
    @Override
    public String toString() {
      return "PutRole[" + name + "]";
    }
  }

  record DropRoles(List<String> names, boolean ifExists) implements RightsStatement {}

  /**
   * A setting's default for a database, a role or both. An empty name is all of them, and a null
   * setting too.
   */
  record SetDefault(String database, String role, RoutineStatement.Setting setting)
      implements RightsStatement {}

  /** Says whether a database is a template, which any creator of databases may copy. */
  record MarkTemplate(String database, boolean isTemplate) implements RightsStatement {}

  record GiveDatabase(String database, String owner) implements RightsStatement {}

  /** A REVOKE with options takes only those away. */
  record GrantRoles(
      boolean grant, List<String> roles, List<String> members, Map<String, Boolean> options)
      implements RightsStatement {}

  /**
   * What GRANT gives or REVOKE takes.
   *
   * @param privileges in lower case; none for ALL
   * @param kind that of the objects, in lower case and in the singular
   * @param grantOption whether it gives that too, or takes only that
   */
  record Change(
      boolean grant,
      List<String> privileges,
      String kind,
      List<String> grantees,
      boolean grantOption,
      boolean cascade) {}

  /**
   * With {@code inSchemas}, the targets are schemas, and it applies to all their objects of its
   * kind.
   */
  record Grant(Change change, List<RoutineStatement.Target> targets, boolean inSchemas)
      implements RightsStatement {}

  record AlterDefaults(List<String> roles, List<String> schemas, Change change)
      implements RightsStatement {}

  /** REASSIGN OWNED or, without an heir, DROP OWNED. */
  record Disown(List<String> roles, @Nullable String heir, boolean cascade)
      implements RightsStatement {}
}
