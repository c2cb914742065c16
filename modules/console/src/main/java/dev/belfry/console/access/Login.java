package dev.belfry.console.access;

import jakarta.servlet.ServletRequest;
import org.jspecify.annotations.Nullable;

/** One browser's login. Immutable, and equal only to itself. */
public final class Login {
  static final String ATTRIBUTE = Login.class.getName();

  final String cookie;

  /** Tells whether the password has changed since. */
  final byte[] storedKey;

  private final String user;
  private final String token;

  Login(String user, byte[] storedKey, String cookie, String token) {
    this.user = user;
    this.storedKey = storedKey;
    this.cookie = cookie;
    this.token = token;
  }

  /** The login with which the {@link Guard} admitted a request, if it did. */
  public static @Nullable Login of(ServletRequest request) {
    return request.getAttribute(ATTRIBUTE) instanceof Login login ? login : null;
  }

  public String user() {
    return user;
  }

  /** What a change must present, and another site's page cannot know. */
  public String token() {
    return token;
  }
}
