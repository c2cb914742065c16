package dev.belfry.events;

import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.osgi.service.event.Event;
import org.osgi.service.event.EventAdmin;

/** Sends events through whichever Event Admin there is, and waits for one. Thread-safe. */
final class EventSender {
  private static final long RETRY_MILLIS = 100;

  private @Nullable EventAdmin admin;

  synchronized void use(EventAdmin arrived) {
    admin = arrived;
    notifyAll();
  }

  synchronized void stopUsing(EventAdmin departed) {
    if (departed.equals(admin)) {
      admin = null;
    }
  }

  /** Returns when the handlers have had the event, or when it is no longer {@code wanted}. */
  void send(Event event, BooleanSupplier wanted) {
    while (wanted.getAsBoolean()) {
      EventAdmin current = current();
      try {
        if (current != null) {
          current.sendEvent(event);
          return;
        }
      } catch (IllegalStateException stopping) {
        // It has taken nothing, and is about to leave.
      }
      awaitChangeFrom(current);
    }
  }

  private synchronized @Nullable EventAdmin current() {
    return admin;
  }

  @SuppressWarnings({"WaitNotInLoop", "ReferenceEquality"}) // The caller loops.
  private synchronized void awaitChangeFrom(@Nullable EventAdmin tried) {
    try {
      if (admin == tried) {
        wait(RETRY_MILLIS);
      }
    } catch (InterruptedException e) {
      // Only a handler interrupts this thread, and it means nothing to the bridge.
    }
  }
}
