package dev.belfry.sql.pgcatalog.function;

import static dev.belfry.sql.spi.Volatility.STABLE;
import static dev.belfry.sql.spi.error.SqlError.quote;
import static dev.belfry.sql.spi.type.Identifiers.spelled;

import com.google.common.base.Ascii;
import dev.belfry.api.BelfryException;
import dev.belfry.sql.catalog.Acl;
import dev.belfry.sql.catalog.Actor;
import dev.belfry.sql.catalog.Introspection;
import dev.belfry.sql.catalog.Privilege;
import dev.belfry.sql.catalog.Roles;
import dev.belfry.sql.catalog.Securable;
import dev.belfry.sql.pgcatalog.model.Inventory;
import dev.belfry.sql.pgcatalog.model.RelationEntry;
import dev.belfry.sql.pgcatalog.model.RoutineEntry;
import dev.belfry.sql.pgcatalog.model.SchemaEntry;
import dev.belfry.sql.pgcatalog.model.TypeEntry;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.OfType;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.Variadic;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The functions {@code has_table_privilege} and its kin. Each takes a role unless it is the current
 * one, then an object by its name or OID, and then a list of privileges of which one is enough.
 */
@SqlTraits(volatility = STABLE)
public final class PrivilegeFunctions {
  private static final String GRANTABLE = "(?i)\\s+with\\s+(grant|admin)\\s+option$";

  private PrivilegeFunctions() {}

  @SqlFunction({"has_table_privilege", "has_any_column_privilege"})
  static @Nullable Boolean ofTable(
      @Variadic @OfType("any") List<Object> arguments, CallContext context) {
    return test(Securable.TABLE, Types.REGCLASS, arguments, context);
  }

  /** Privileges are granted on whole tables. */
  @SqlFunction
  static @Nullable Boolean hasColumnPrivilege(
      @Variadic @OfType("any") List<Object> arguments, CallContext context) {
    List<Object> others = new ArrayList<>(arguments);
    others.remove(Math.max(0, others.size() - 2));
    return ofTable(others, context);
  }

  @SqlFunction
  static @Nullable Boolean hasSequencePrivilege(
      @Variadic @OfType("any") List<Object> arguments, CallContext context) {
    return test(Securable.SEQUENCE, Types.REGCLASS, arguments, context);
  }

  @SqlFunction
  static @Nullable Boolean hasFunctionPrivilege(
      @Variadic @OfType("any") List<Object> arguments, CallContext context) {
    return test(Securable.ROUTINE, Types.REGPROCEDURE, arguments, context);
  }

  @SqlFunction
  static @Nullable Boolean hasTypePrivilege(
      @Variadic @OfType("any") List<Object> arguments, CallContext context) {
    return test(Securable.TYPE, Types.REGTYPE, arguments, context);
  }

  @SqlFunction
  static @Nullable Boolean hasSchemaPrivilege(
      @Variadic @OfType("any") List<Object> arguments, CallContext context) {
    return test(Securable.SCHEMA, Types.REGNAMESPACE, arguments, context);
  }

  @SqlFunction
  static @Nullable Boolean hasDatabasePrivilege(
      @Variadic @OfType("any") List<Object> arguments, CallContext context) {
    Question question = Question.of(arguments, context);
    Roles roles = question.actor.roles();
    Optional<String> found = Introspection.of(context).databases().stream()
        .filter(one -> question.object instanceof Number oid
            ? oid.longValue() == one.oid()
            : one.name().equals(question.object))
        .map(Introspection.NamedDatabase::name)
        .findAny();
    if (found.isEmpty() && question.object instanceof String name) {
      throw SqlError.UNKNOWN_DATABASE.because("there is no database " + quote(name));
    }
    return found
        .map(name -> question.holds(
            Securable.DATABASE,
            roles.aclOf(name).orElseGet(() -> Acl.usual(Securable.DATABASE, roles.ownerOf(name))),
            roles.ownerOf(name)))
        .orElse(null);
  }

  @SqlFunction
  static boolean pgHasRole(@Variadic @OfType("any") List<Object> arguments, CallContext context) {
    Question question = Question.of(arguments, context);
    Actor actor = question.actor;
    String named = roleNamed(question.object, actor.roles());
    String role =
        named.equals(Roles.DATABASE_OWNER) ? actor.roles().ownerOf(actor.database()) : named;
    return question.words.stream().anyMatch(word -> switch (Ascii.toUpperCase(
        word.replaceFirst(GRANTABLE, " ADMIN"))) {
      case "USAGE" -> actor.actsFor(role);
      case "MEMBER" ->
        actor.isSuperuser() || actor.roles().reachedFrom(actor.name(), null).contains(role);
      case "SET" -> actor.maySet(role);
      case "USAGE ADMIN", "MEMBER ADMIN", "SET ADMIN" -> actor.administers(role);
      default -> throw unknown(word);
    });
  }

  private record Question(Actor actor, Object object, List<String> words) {
    static Question of(List<Object> arguments, CallContext context) {
      int count = arguments.size();
      if (count < 2
          || count > 3
          || arguments.contains(null)
          || !(arguments.get(count - 1) instanceof String words)) {
        throw SqlError.UNKNOWN_FUNCTION.because(
            "a test of privileges takes perhaps a role, and then an object and a text");
      }
      Actor current = Introspection.of(context).actor();
      return new Question(
          count == 2
              ? current
              : Actor.of(
                  current.roles(),
                  current.database(),
                  roleNamed(arguments.get(0), current.roles())),
          arguments.get(count - 2),
          com.google.common.base.Splitter.on(',').trimResults().splitToList(words));
    }

    boolean holds(Securable kind, Acl acl, String owner) {
      boolean holds = false;
      for (String word : words) {
        String bare = word.replaceFirst(GRANTABLE, "");
        Privilege privilege = Privilege.named(bare)
            .filter(kind.privileges::contains)
            .orElseThrow(() -> unknown(word));
        holds |= bare.equals(word)
            ? actor.may(privilege, acl)
            : actor.actsFor(owner) || actor.may(privilege, acl.retaining(Acl.Grant::isGrantable));
      }
      return holds;
    }
  }

  private static @Nullable Boolean test(
      Securable kind, SqlType names, List<Object> arguments, CallContext context) {
    if (arguments.stream().anyMatch(Objects::isNull)) {
      return null;
    }
    Question question = Question.of(arguments, context);
    String text = question.object.toString();
    long oid = (Long) names.parse(
        question.object instanceof String && kind == Securable.SCHEMA ? spelled(text) : text,
        context);
    return Inventory.find(
        context,
        inventory -> ownerOf(kind, oid, inventory).map(owner -> {
          boolean ownsPublic = owner.equals(Roles.DATABASE_OWNER)
              && question.actor.actsFor(question.actor.roles().ownerOf(inventory.databaseName()));
          return question.holds(kind, inventory.rights().acl(oid, kind), owner) || ownsPublic;
        }));
  }

  private static Optional<String> ownerOf(Securable kind, long oid, Inventory inventory) {
    return switch (kind) {
      case SCHEMA -> inventory.schema(oid).map(SchemaEntry::owner);
      case ROUTINE -> inventory.routine(oid).map(RoutineEntry::owner);
      case TYPE -> inventory.type(oid).map(TypeEntry::owner);
      default -> inventory.relation(oid).map(RelationEntry::owner);
    };
  }

  private static String roleNamed(Object given, Roles roles) {
    if (given instanceof Number oid) {
      return roles.withOid(oid.longValue()).orElse(Acl.PUBLIC);
    }
    return given.equals("public")
        ? Acl.PUBLIC
        : given.equals(Roles.DATABASE_OWNER)
            ? Roles.DATABASE_OWNER
            : roles.existing(given.toString());
  }

  private static BelfryException unknown(String word) {
    return SqlError.BAD_PARAMETER.because(
        "there is no privilege " + quote(word) + " on such an object");
  }
}
