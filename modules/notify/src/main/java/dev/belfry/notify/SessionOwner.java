package dev.belfry.notify;

import dev.belfry.api.Reservation;

/** The session that a {@link NotifySession} is part of. Any thread may call it. */
public interface SessionOwner {
  /** Starts a reservation of the session's. */
  Reservation reserve(String purpose);

  /** Is called when the application closes the session's listener. */
  void close();
}
