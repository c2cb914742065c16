package dev.belfry.sql.user;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.Belfry;
import dev.belfry.sql.catalog.Roles;
import dev.belfry.sql.catalog.Roles.Fact;
import dev.belfry.sql.catalog.Roles.Topic;
import dev.belfry.sql.spi.error.SqlError;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The roles that may log in. Thread-safe. */
public final class Users {
  /** The name of the database that holds them. */
  public static final String DATABASE = "belfry.system";

  private final RoleStore store;

  private Users(Belfry belfry) {
    this.store = new RoleStore(belfry);
  }

  /** The users of an engine. Nothing is stored until the first is put. */
  public static Users of(Belfry belfry) {
    return new Users(belfry);
  }

  /** The user of this name, if there is one. */
  public Optional<User> find(String name) {
    Roles roles = store.current();
    Set<String> attributes = roles.attributesOf(name);
    return Optional.ofNullable(roles.facts().get(Fact.of(Topic.PASSWORD, name)))
        .filter(verifier -> attributes.contains("login"))
        .map(verifier -> new User(name, attributes.contains("superuser"), verifier));
  }

  /** The names of them all. */
  public List<String> names() {
    Roles roles = store.current();
    return roles.names().stream()
        .filter(name -> roles.attributesOf(name).contains("login"))
        .toList();
  }

  /** Whether there is no user yet. */
  public boolean isEmpty() {
    return names().isEmpty();
  }

  /**
   * The user of this name, if this is its password. It takes as long for a name that is unknown.
   */
  public Optional<User> verify(String name, String password) {
    Optional<User> user = find(name);
    boolean matches =
        user.orElseGet(() -> new User(name, false, User.verifierOf(""))).hasPassword(password);
    return matches ? user : Optional.empty();
  }

  /** Adds a user, or gives the role of this name a password and the right to log in. */
  public void put(String name, String password, boolean administrator) {
    String verifier = User.verifierOf(password);
    store.change(roles ->
        RoleChanges.put(roles, name, Map.of("login", true, "superuser", administrator), verifier));
  }

  /** Removes a user, whose open sessions go on without any right. False if there is none. */
  public boolean remove(String name) {
    return store
        .change(roles -> RoleChanges.drop(roles, name))
        .facts()
        .containsKey(Fact.of(Topic.ROLE, name));
  }

  /** Fails for the database that holds them. */
  public static void checkNotReserved(String database) {
    if (database.equals(DATABASE)) {
      throw SqlError.NOT_PERMITTED.because("database " + quote(database) + " is Belfry's own");
    }
  }
}
