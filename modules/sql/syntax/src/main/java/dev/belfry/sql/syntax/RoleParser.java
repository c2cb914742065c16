package dev.belfry.sql.syntax;

import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.RightsStatement.GrantRoles;
import dev.belfry.sql.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Parses the statements about roles and databases, after their first word. */
record RoleParser(TokenStream in) {
  private static final Set<String> OBJECTS = TokenStream.words("role user group database owned");
  private static final Set<String> ATTRIBUTES =
      TokenStream.words("superuser createdb createrole inherit login replication bypassrls");

  private static final String EMPTY_TEMPLATE = "template0";

  /** The options of CREATE DATABASE, with the values that describe every database. */
  private static final ImmutableMap<String, String> DATABASE_OPTIONS = ImmutableMap.of(
      "encoding", "utf-?8|unicode",
      "locale", "c|posix|c\\.utf-?8",
      "lc_collate", "c|posix|c\\.utf-?8",
      "lc_ctype", "c|posix|c\\.utf-?8",
      "locale_provider", "libc|builtin",
      "tablespace", "pg_default",
      "strategy", "wal_log|file_copy");

  boolean isNext() {
    return in.atOneOf(OBJECTS) && !in.at("user", "mapping", "for");
  }

  Statement create() {
    if (in.accept("database")) {
      return createDatabase();
    }
    boolean mayLogIn = in.take().is("user");
    RightsStatement.PutRole role = options(in.name(), true);
    role.attributes().putIfAbsent("login", mayLogIn);
    return new Statement.ChangeRights(role);
  }

  Statement alter() {
    boolean isDatabase = in.take().is("database");
    String name = isDatabase ? in.name() : in.accept("all") ? "" : role();
    in.refuse(Set.of("rename"), "ALTER ROLE or DATABASE with");
    if (isDatabase && (in.accept("is_template") || in.accept("with", "is_template"))) {
      in.accept("=");
      return new Statement.ChangeRights(new RightsStatement.MarkTemplate(name, flag()));
    } else if (isDatabase) {
      return new Statement.ChangeRights(
          in.accept("owner", "to")
              ? new RightsStatement.GiveDatabase(name, role())
              : new RightsStatement.SetDefault(name, "", new SettingParser(in).clause()));
    }
    String database = in.accept("in", "database") ? in.name() : "";
    return new Statement.ChangeRights(
        in.at("set") || in.at("reset") || !database.isEmpty()
            ? new RightsStatement.SetDefault(database, name, new SettingParser(in).clause())
            : options(name, false));
  }

  Statement drop() {
    if (in.accept("owned", "by")) {
      return new Statement.ChangeRights(new RightsStatement.Disown(
          roles(), null, !in.accept("restrict") && in.accept("cascade")));
    }
    boolean isDatabase = in.take().is("database");
    boolean ifExists = in.accept("if", "exists");
    if (!isDatabase) {
      return new Statement.ChangeRights(
          new RightsStatement.DropRoles(in.commaList(in::name), ifExists));
    }
    String name = in.name();
    in.accept("with");
    return new Statement.DropDatabase(name, ifExists, in.accept("(", "force", ")"));
  }

  Statement reassign() {
    in.expect("owned", "by");
    List<String> roles = roles();
    in.expect("to");
    return new Statement.ChangeRights(new RightsStatement.Disown(roles, role(), false));
  }

  List<String> roles() {
    return in.commaList(this::role);
  }

  String role() {
    in.accept("group");
    if (in.accept("current_user") || in.accept("current_role")) {
      return RightsStatement.CURRENT_USER;
    }
    return in.accept("session_user")
        ? RightsStatement.SESSION_USER
        : in.accept("public") ? "" : in.name();
  }

  private RightsStatement.PutRole options(String name, boolean create) {
    Map<String, Boolean> attributes = new HashMap<>();
    List<GrantRoles> memberships = new ArrayList<>();
    String password = null;
    in.accept("with");
    while (in.at(Kind.WORD)) {
      String word = in.peek().value();
      if (in.accept("password") || in.accept("encrypted", "password")) {
        password = in.accept("null") ? "" : in.expect(Kind.STRING);
      } else if (ATTRIBUTES.contains(word.replaceFirst("^no", ""))) {
        if (attributes.put(in.take().value().replaceFirst("^no", ""), !word.startsWith("no"))
            != null) {
          throw in.failure(SqlError.SYNTAX, "an attribute of the role is given twice");
        }
      } else if (create && (in.accept("in", "role") || in.accept("in", "group"))) {
        memberships.add(new GrantRoles(true, roles(), List.of(name), Map.of()));
      } else if (create && (in.accept("role") || in.accept("user") || in.accept("admin"))) {
        memberships.add(
            new GrantRoles(true, List.of(name), roles(), Map.of("admin", word.equals("admin"))));
      } else if (in.accept("connection", "limit")) {
        refuseUnless(in.integer() == -1, "a role's CONNECTION LIMIT");
      } else if (in.accept("valid", "until")) {
        refuseUnless(in.expect(Kind.STRING).equals("infinity"), "a password that expires");
      } else {
        throw in.unexpected();
      }
    }
    return new RightsStatement.PutRole(name, create, attributes, password, memberships);
  }

  private Statement createDatabase() {
    String name = in.name();
    String owner = RightsStatement.CURRENT_USER;
    String template = EMPTY_TEMPLATE;
    boolean isTemplate = false;
    in.accept("with");
    while (in.at(Kind.WORD)) {
      String option =
          in.accept("connection", "limit") ? "connection limit" : in.take().value();
      in.accept("=");
      if (option.equals("connection limit")) {
        refuseUnless(in.integer() == -1, "a database's CONNECTION LIMIT");
      } else if (option.equals("is_template")) {
        isTemplate = !in.accept("default") && flag();
      } else if (option.equals("allow_connections")) {
        refuseUnless(in.accept("default") || flag(), "a database without connections");
      } else if (in.accept("default")) {
        refuseUnless(
            option.equals("owner")
                || option.equals("template")
                || DATABASE_OPTIONS.containsKey(option),
            "CREATE DATABASE with " + option);
      } else if (option.equals("owner")) {
        owner = role();
      } else if (option.equals("template")) {
        template = in.at(Kind.STRING) ? in.take().value() : in.label();
      } else {
        String value = in.at(Kind.STRING) ? in.take().value() : in.label();
        refuseUnless(
            DATABASE_OPTIONS.containsKey(option)
                && value.matches("(?i)" + DATABASE_OPTIONS.get(option)),
            "CREATE DATABASE with " + Ascii.toUpperCase(option) + " " + quote(value));
      }
    }
    return new Statement.CreateDatabase(name, owner, template, isTemplate);
  }

  private boolean flag() {
    String value = in.at(Kind.STRING) || in.at(Kind.NUMBER) ? in.take().value() : in.label();
    if (!value.matches("(?i)true|on|1|false|off|0")) {
      throw SqlError.SYNTAX.because(quote(value) + " is neither true nor false");
    }
    return value.matches("(?i)true|on|1");
  }

  private void refuseUnless(boolean isSupported, String construct) {
    if (!isSupported) {
      throw in.unsupported(construct);
    }
  }
}
