package dev.belfry.relay;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What NATS has denied on the current connection. It fails no call, but says so on the side, and
 * never says that something is allowed again. So a denial counts for as long as the relay's retries
 * renew it. Thread-safe.
 */
final class Denials {
  private static final Logger LOG = LoggerFactory.getLogger(Relay.class);
  private static final String DENIAL = "Permissions Violation for ";

  /** More than two heartbeats, which are the rarest retry. */
  private static final long LIFE_NANOS = Duration.ofSeconds(6).toNanos();

  /** The client subscribes to its replies once for each connection, so nothing renews this. */
  private static final String REPLIES_DENIED = DENIAL + "Subscription to \"_INBOX.*\"";

  /** By the server's words, when it last said them. */
  private final Map<String, Long> deniedNanos = new ConcurrentSkipListMap<>();

  /** Notes an error of the server's if it is a denial, and says whether it was. */
  boolean note(String error) {
    if (!error.startsWith(DENIAL)) {
      return false;
    }
    String denial =
        error.replaceFirst("_INBOX\\.[^\"]+", "_INBOX.*").replaceFirst(" \\(sid .*", "");
    forgetOld();
    if (deniedNanos.put(denial, System.nanoTime()) == null) {
      LOG.warn("NATS denies the relay a subject, and it keeps trying: {}", denial);
    }
    return true;
  }

  Optional<String> any() {
    forgetOld();
    return deniedNanos.keySet().stream().findFirst();
  }

  boolean deniesPublishing(String subject) {
    forgetOld();
    return deniedNanos.containsKey(DENIAL + "Publish to \"" + subject + "\"");
  }

  /** Fails if a subscription that was made at {@code sinceNanos} has been refused or taken away. */
  void checkSubscription(String subject, long sinceNanos) throws IOException {
    String denial = DENIAL + "Subscription to \"" + subject + "\"";
    Long nanos = deniedNanos.get(denial);
    if (nanos != null && nanos - sinceNanos >= 0) {
      throw new IOException(denial);
    }
  }

  void clear() {
    deniedNanos.clear();
  }

  private void forgetOld() {
    deniedNanos.forEach((denial, nanos) -> {
      if (System.nanoTime() - nanos > LIFE_NANOS && !denial.equals(REPLIES_DENIED)) {
        deniedNanos.remove(denial, nanos);
      }
    });
  }
}
