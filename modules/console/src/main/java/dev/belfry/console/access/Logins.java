package dev.belfry.console.access;

import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.belfry.api.Belfry;
import dev.belfry.console.http.Refusal;
import dev.belfry.sql.user.User;
import dev.belfry.sql.user.Users;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks administrators' passwords, and remembers who has given one. Thread-safe. */
final class Logins {
  private static final Logger LOG = LoggerFactory.getLogger(Logins.class);
  private static final int MAX_NAME_CHARS = 63;

  private final Supplier<Optional<Belfry>> engine;
  private final SecureRandom random = new SecureRandom();
  private final Throttle byUser = new Throttle(10, Duration.ofSeconds(6), Ticker.systemTicker());
  private final Throttle byAddress = new Throttle(60, Duration.ofSeconds(1), Ticker.systemTicker());
  private final Cache<String, Login> open = CacheBuilder.newBuilder()
      .maximumSize(1000)
      .expireAfterAccess(Duration.ofMinutes(30))
      .expireAfterWrite(Duration.ofHours(12))
      .build();

  Logins(Supplier<Optional<Belfry>> engine) {
    this.engine = engine;
  }

  /** An attempt is charged before it is checked, so that parallel guesses gain nothing. */
  User verify(String address, String name, String password) {
    Belfry belfry = engine.get().orElseThrow(() -> new Refusal(503, "The engine is not running."));
    if (!hasStore(belfry)) {
      throw new Refusal(
          503,
          "The users cannot be read while no index plugin runs. Start it through belfry attach.");
    }
    String shortName = name.substring(0, Math.min(name.length(), MAX_NAME_CHARS + 1));
    String pair = address + " " + shortName;
    if (!byUser.take(pair) || !byAddress.take(address)) {
      throw new Refusal(429, "Too many failed logins. Wait a few seconds, and try again.");
    }
    Optional<User> user = Users.of(belfry).verify(name, password);
    if (user.isEmpty()) {
      // What was typed as the name may be a password, so it is not logged.
      LOG.warn("a login to the console from {} failed", address);
      throw new Refusal(401, "The name or the password is wrong.");
    }
    byUser.giveBack(pair);
    byAddress.giveBack(address);
    if (!user.get().isAdministrator()) {
      throw new Refusal(403, "The console is for administrators, and this user is not one.");
    }
    return user.get();
  }

  Login begin(User user) {
    Login login = new Login(user.name(), user.storedKey(), secret(), secret());
    open.put(login.cookie, login);
    return login;
  }

  /** The login of a cookie, unless its user has since lost the password or the right. */
  @Nullable
  Login find(String cookie) {
    Login login = open.getIfPresent(cookie);
    // Without a store the users can neither be read nor changed, and Felix's pages are the cure.
    Optional<Belfry> readable = engine.get().filter(Logins::hasStore);
    if (login == null || readable.isEmpty()) {
      return login;
    }
    Optional<User> user = Users.of(readable.get()).find(login.user());
    if (user.isPresent()
        && user.get().isAdministrator()
        && Arrays.equals(user.get().storedKey(), login.storedKey)) {
      return login;
    }
    end(login);
    return null;
  }

  void end(Login login) {
    open.invalidate(login.cookie);
  }

  private static boolean hasStore(Belfry belfry) {
    return !belfry.management().pluginInUse("index").isEmpty();
  }

  private String secret() {
    byte[] bytes = new byte[32];
    random.nextBytes(bytes);
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}
