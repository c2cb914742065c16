package dev.belfry.engine.session;

import dev.belfry.engine.catalog.ObjectRows;
import org.jspecify.annotations.Nullable;

/**
 * What a session is called, and whom it works for.
 *
 * @param login its first user; null if it has had none
 */
record SessionIdentity(String label, String user, @Nullable String login) {
  static final SessionIdentity NONE = new SessionIdentity("", ObjectRows.DEFAULT_OWNER, null);

  SessionIdentity labelled(String other) {
    return new SessionIdentity(other, user, login);
  }

  SessionIdentity workingFor(String other) {
    return new SessionIdentity(label, other, login == null ? other : login);
  }
}
