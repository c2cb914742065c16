package dev.belfry.sql.state;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Session;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Closes a session whose transaction has lasted too long, or has been left idle for too long. */
public final class TransactionClocks {
  private final SessionSettings settings;
  private final Session session;
  private @Nullable CompletableFuture<Void> whole;
  private @Nullable CompletableFuture<Void> idle;
  private Duration wholeLimit = Duration.ZERO;
  private volatile @Nullable BelfryException expiry;

  TransactionClocks(SessionSettings settings, Session session) {
    this.settings = settings;
    this.session = session;
  }

  /** Why the session was closed, if it was for that. */
  public Optional<BelfryException> expiry() {
    return Optional.ofNullable(expiry);
  }

  /** A transaction is open, and a statement begins. */
  public void busy() {
    idle = stop(idle);
    Duration limit = settings.transactionTimeout();
    if (whole == null ? !limit.isZero() : !limit.equals(wholeLimit)) {
      var unused = stop(whole);
      wholeLimit = limit;
      whole = start(limit, "25P04", "transaction_timeout");
    }
  }

  /** A transaction is open, and waits for its client. */
  void waiting() {
    busy();
    idle = start(settings.idleTimeout(), "25P03", "idle_in_transaction_session_timeout");
  }

  void ended() {
    idle = stop(idle);
    whole = stop(whole);
  }

  private @Nullable CompletableFuture<Void> start(Duration limit, String code, String setting) {
    if (limit.isZero()) {
      return null;
    }
    CompletableFuture<Void> clock =
        new CompletableFuture<Void>().orTimeout(limit.toMillis(), TimeUnit.MILLISECONDS);
    var unused = clock.exceptionallyAsync(timeout -> {
      expiry = new BelfryException(code, "terminating connection: " + setting + " has run out");
      session.close();
      return null;
    });
    return clock;
  }

  private static @Nullable CompletableFuture<Void> stop(@Nullable CompletableFuture<Void> clock) {
    if (clock != null) {
      clock.complete(null);
    }
    return null;
  }
}
