package dev.belfry.sql.user;

import static dev.belfry.sql.spi.error.SqlError.quote;
import static java.util.Objects.requireNonNullElseGet;

import com.google.common.collect.Maps;
import dev.belfry.api.BelfryException;
import dev.belfry.sql.catalog.Roles;
import dev.belfry.sql.catalog.Roles.Fact;
import dev.belfry.sql.catalog.Roles.Topic;
import dev.belfry.sql.spi.error.SqlError;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The changes to {@link Roles}, whoever may make them. */
public final class RoleChanges {
  private static final int MAX_NAME_CHARS = 63;

  private RoleChanges() {}

  /** Creates or alters a role. With a null verifier, its password stays. */
  public static Roles put(
      Roles roles, String name, Map<String, Boolean> attributes, @Nullable String verifier) {
    if (name.isEmpty() || name.length() > MAX_NAME_CHARS) {
      throw SqlError.BAD_PARAMETER.because(
          "a user's name has 1 to " + MAX_NAME_CHARS + " characters");
    }
    Fact password = Fact.of(Topic.PASSWORD, name);
    Roles born = roles.exists(name)
        ? roles
        : roles.with(Fact.of(Topic.INCARNATION, name), UUID.randomUUID().toString());
    return born.with(
            Fact.of(Topic.ROLE, name),
            words(roles.exists(name) ? roles.attributesOf(name) : Set.of("inherit"), attributes))
        .with(
            password,
            verifier != null
                ? verifier
                : requireNonNullElseGet(roles.facts().get(password), () -> User.verifierOf("")));
  }

  public static Roles drop(Roles roles, String name) {
    return roles.without(key -> switch (key.topic()) {
      case ROLE, INCARNATION, PASSWORD -> key.first().equals(name);
      case MEMBER -> key.first().equals(name) || key.second().equals(name);
      case SETTING -> key.second().equals(name);
      case DATABASE, OWNER, TEMPLATE, PRIVILEGES -> false;
    });
  }

  /** Makes a change, but not to what is known of some databases. */
  public static Roles sparing(Set<String> databases, UnaryOperator<Roles> change, Roles roles) {
    Predicate<Fact> isSpared = key -> key.isOfDatabase() && databases.contains(key.first());
    Map<Fact, String> facts =
        new HashMap<>(change.apply(roles).without(isSpared).facts());
    facts.putAll(Maps.filterKeys(roles.facts(), isSpared::test));
    return new Roles(facts);
  }

  public static Roles grant(Roles roles, String role, String member, Map<String, Boolean> options) {
    if (roles.reachedFrom(roles.existing(role), null).contains(roles.existing(member))) {
      throw new BelfryException(
          "0LP01", "role " + quote(role) + " is a member of " + quote(member) + " itself");
    }
    Set<String> usual =
        roles.attributesOf(member).contains("inherit") ? Set.of("inherit", "set") : Set.of("set");
    return roles.with(
        new Fact(Topic.MEMBER, member, role, ""),
        words(roles.membershipsOf(member).getOrDefault(role, usual), options));
  }

  /** With options, it takes only those away. */
  public static Roles revoke(
      Roles roles, String role, String member, Map<String, Boolean> options) {
    Set<String> held = roles.membershipsOf(roles.existing(member)).get(roles.existing(role));
    return roles.with(
        new Fact(Topic.MEMBER, member, role, ""),
        held == null || options.isEmpty() ? null : words(held, options));
  }

  private static String words(Set<String> before, Map<String, Boolean> changes) {
    Set<String> words = new TreeSet<>(before);
    words.addAll(changes.keySet());
    words.removeIf(word -> !changes.getOrDefault(word, true));
    return String.join(" ", words);
  }
}
