package dev.belfry.api;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Makes notifications for one session alone, as its {@link Listener} asks for them. They take no
 * room in the queue, so a source can merge what a slow receiver has yet to ask for. Any thread may
 * call it, and no call may wait.
 *
 * @see Session#attach
 */
@ConsumerType
public interface NotificationSource {

  /** The next notification; null if there is none now. Not called within a transaction. */
  @Nullable
  Notification next();

  /** Whether {@link #next} may have one. */
  boolean hasNext();

  /** The channels that it speaks on, for {@link Listener#channels}. */
  Set<String> channels();

  /** The session has closed. It may be told so again. */
  void sessionClosed();
}
