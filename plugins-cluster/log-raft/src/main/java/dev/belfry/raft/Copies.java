package dev.belfry.raft;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.api.BelfryException;
import dev.belfry.raft.link.Link;
import dev.belfry.raft.link.Network;
import dev.belfry.spi.log.Replica;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends copies of the data to members that are behind the log, and fetches one. Thread-safe. */
final class Copies {
  private static final Logger LOG = LoggerFactory.getLogger(Copies.class);

  /** Either end may be busy with its disk for long. */
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private static final Duration RETRY_DELAY = Duration.ofSeconds(1);

  private final Network network;
  private final Replica replica;
  private final AtomicInteger sending = new AtomicInteger();

  /** Those who have been sent a copy, and have yet to get the entries that came meanwhile. */
  private final Set<String> recipients = ConcurrentHashMap.newKeySet();

  private final AtomicLong received = new AtomicLong();

  private volatile CompletableFuture<Void> fetch = CompletableFuture.completedFuture(null);

  Copies(Network network, Replica replica) {
    this.network = network;
    this.replica = replica;
  }

  /** Whether cutting the log could make a member need yet another copy. */
  boolean needLog(Predicate<String> isCatchingUp) {
    if (sending.get() > 0) {
      return true;
    }
    recipients.removeIf(
        member -> !network.troubleWith(member).isEmpty() || !isCatchingUp.test(member));
    return !recipients.isEmpty();
  }

  boolean isReceiving() {
    return !fetch.isDone();
  }

  long received() {
    return received.get();
  }

  void send(String member, boolean isOfThisCluster, Link link) throws IOException {
    if (!isOfThisCluster) {
      link.refuse("it is a member of another cluster");
      return;
    }
    sending.incrementAndGet();
    try {
      link.setTimeout(TIMEOUT);
      link.answer(new byte[0]);
      replica.writeCopy(link.output());
      link.output().flush();
      var unused = link.input().read(); // returns once the member has stored it, and hangs up
    } catch (BelfryException e) {
      LOG.warn("member \"{}\" gets no copy of the data: {}", member, e.getMessage());
    } finally {
      recipients.add(member);
      sending.decrementAndGet();
    }
  }

  /**
   * Starts to fetch a copy, unless one is on its way or has come. The future tells when that has
   * ended.
   */
  synchronized CompletableFuture<Void> fetchUnlessAt(
      long commitNumber, String member, String cluster) {
    if (fetch.isDone() && replica.commitNumber() < commitNumber) {
      CompletableFuture<Void> ended = new CompletableFuture<>();
      fetch = ended;
      network.start("belfry-raft-copy", () -> {
        try {
          receive(member, cluster);
        } finally {
          ended.complete(null);
        }
      });
    }
    return fetch;
  }

  private void receive(String member, String cluster) {
    LOG.info(
        "this member is behind the cluster's log, and gets a copy of the data from \"{}\"", member);
    try (Link link = network.dial(member)) {
      link.setTimeout(TIMEOUT);
      var unused = link.call(Request.COPY, cluster.getBytes(UTF_8));
      replica.replaceBy(link.input());
      received.incrementAndGet();
    } catch (IOException | BelfryException e) {
      if (!network.awaitClose(RETRY_DELAY)) {
        LOG.warn("the copy from member \"{}\" has failed: {}", member, e.toString());
      }
    }
  }
}
