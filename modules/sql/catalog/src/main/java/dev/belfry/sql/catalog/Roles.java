package dev.belfry.sql.catalog;

import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import dev.belfry.sql.spi.error.SqlError;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The roles of an engine, and what it knows of them across its databases, as a set of facts.
 * Immutable, and compared by identity.
 */
public final class Roles {
  public static final Roles NONE = new Roles(ImmutableSortedMap.of());

  /**
   * The owner of what the Java API and the shell make. It is a role even if no user has its name.
   */
  public static final String HOST = "belfry";

  /** What the system catalog calls the owner of the schema {@code public}, as PostgreSQL does. */
  public static final String DATABASE_OWNER = "pg_database_owner";

  private static final long DATABASE_OWNER_OID = 6171;

  /** What a fact is about. Its stored form is its name. */
  public enum Topic {
    /** For a role, its attributes, such as {@code login}, with spaces between. */
    ROLE,
    /** For a role, a random text that tells it from an earlier one of its name. */
    INCARNATION,
    /** For a role, its SCRAM verifier. */
    PASSWORD,
    /**
     * For a member and a role, the options among {@code admin}, {@code inherit} and {@code set}.
     */
    MEMBER,
    /**
     * For a database, the id of the one that the other facts about its name are for. Only stored.
     */
    DATABASE,
    /** For a database, its owner. */
    OWNER,
    /** For a database, that it is a template. */
    TEMPLATE,
    /** For a database, its {@link Acl} in hexadecimal. */
    PRIVILEGES,
    /** For a database, a role and a setting, its default. An empty database or role is each. */
    SETTING
  }

  /** What names a fact. The names that its topic does not need are empty. */
  public record Fact(Topic topic, String first, String second, String third)
      implements Comparable<Fact> {
    private static final Comparator<Fact> ORDER = Comparator.comparing(Fact::topic)
        .thenComparing(Fact::first)
        .thenComparing(Fact::second)
        .thenComparing(Fact::third);

    public static Fact of(Topic topic, String name) {
      return new Fact(topic, name, "", "");
    }

    /** Whether its first name is that of a database. */
    public boolean isOfDatabase() {
      return topic.compareTo(Topic.DATABASE) >= 0 && !first.isEmpty();
    }

    @Override
    public int compareTo(Fact other) {
      return ORDER.compare(this, other);
    }
  }

  private final ImmutableSortedMap<Fact, String> facts;

  public Roles(Map<Fact, String> facts) {
    this.facts = ImmutableSortedMap.copyOf(facts);
  }

  public Map<Fact, String> facts() {
    return facts;
  }

  /** With a fact, or for null without it. */
  public Roles with(Fact key, @Nullable String value) {
    Map<Fact, String> changed = new TreeMap<>(facts);
    changed.compute(key, (same, old) -> value);
    return new Roles(changed);
  }

  public Roles without(Predicate<Fact> test) {
    return new Roles(Maps.filterKeys(facts, key -> !test.test(key)));
  }

  public List<String> names() {
    return Stream.concat(
            Stream.of(HOST),
            facts.keySet().stream().filter(key -> key.topic == Topic.ROLE).map(Fact::first))
        .distinct()
        .sorted()
        .toList();
  }

  /**
   * Roles are kept by name, so a number is made of that, far from those of a database's objects.
   */
  public static long oidOf(String role) {
    return role.equals(DATABASE_OWNER)
        ? DATABASE_OWNER_OID
        : Integer.toUnsignedLong(role.hashCode() | Integer.MIN_VALUE);
  }

  public Optional<String> withOid(long oid) {
    return oid == DATABASE_OWNER_OID
        ? Optional.of(DATABASE_OWNER)
        : names().stream().filter(role -> oidOf(role) == oid).findAny();
  }

  public boolean isTemplate(String database) {
    return facts.containsKey(Fact.of(Topic.TEMPLATE, database));
  }

  public Roles markingTemplate(String database, boolean isTemplate) {
    return with(Fact.of(Topic.TEMPLATE, database), isTemplate ? "" : null);
  }

  public boolean exists(String role) {
    return role.equals(HOST) || facts.containsKey(Fact.of(Topic.ROLE, role));
  }

  /** Differs between a role and any that had its name before. */
  public String incarnationOf(String role) {
    return facts.getOrDefault(Fact.of(Topic.INCARNATION, role), "");
  }

  /** Returns its name, and fails unless it exists. */
  public String existing(String role) {
    if (!exists(role)) {
      throw SqlError.UNKNOWN_OBJECT.because(
          "there is no role " + quote(role.isEmpty() ? "public" : role));
    }
    return role;
  }

  /**
   * Such as {@code superuser}, {@code login}, {@code createdb}, {@code createrole} and
   * {@code inherit}.
   */
  public Set<String> attributesOf(String role) {
    return words(facts.getOrDefault(
        Fact.of(Topic.ROLE, role), role.equals(HOST) ? "superuser inherit" : ""));
  }

  /** The roles that one has been granted, each with its options. */
  public Map<String, Set<String>> membershipsOf(String member) {
    Map<String, Set<String>> memberships = new TreeMap<>();
    about(Topic.MEMBER, member)
        .forEach((key, options) -> memberships.put(key.second, words(options)));
    return memberships;
  }

  /**
   * A role with all that it is a member of, through memberships that have an option or, for null,
   * any.
   */
  public Set<String> reachedFrom(String member, @Nullable String option) {
    List<String> reached = new ArrayList<>(List.of(member));
    Set<String> seen = new HashSet<>(reached);
    for (int next = 0; next < reached.size(); next++) {
      membershipsOf(reached.get(next)).forEach((role, options) -> {
        if ((option == null || options.contains(option)) && seen.add(role)) {
          reached.add(role);
        }
      });
    }
    return seen;
  }

  public String ownerOf(String database) {
    return facts.getOrDefault(Fact.of(Topic.OWNER, database), HOST);
  }

  /** That of a database, unless it still has the usual. */
  public Optional<Acl> aclOf(String database) {
    return Optional.ofNullable(facts.get(Fact.of(Topic.PRIVILEGES, database)))
        .map(stored -> Acl.decode(HexFormat.of().parseHex(stored), ownerOf(database)));
  }

  public Roles withAcl(String database, Acl acl) {
    return with(
        Fact.of(Topic.PRIVILEGES, database),
        HexFormat.of().formatHex(acl.encode(ownerOf(database))));
  }

  /** The defaults that are set for just this database and role. */
  public Map<String, String> settingsOf(String database, String role) {
    Map<String, String> settings = new TreeMap<>();
    about(Topic.SETTING, database).forEach((key, value) -> {
      if (key.second.equals(role)) {
        settings.put(key.third, value);
      }
    });
    return settings;
  }

  private Map<Fact, String> about(Topic topic, String first) {
    return facts.subMap(Fact.of(topic, first), Fact.of(topic, first + "\0"));
  }

  private static Set<String> words(String text) {
    return ImmutableSet.copyOf(Splitter.on(' ').omitEmptyStrings().split(text));
  }
}
