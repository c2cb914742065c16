package dev.belfry.raft.link;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.net.ServerSocket;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Arrays;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes other members' calls, each on a thread of its own. Thread-safe. */
final class Switchboard {
  private static final Logger LOG = LoggerFactory.getLogger(Switchboard.class);

  /** Those who have not proved themselves. The oldest gives way, so they cannot shut others out. */
  private static final int MAX_STRANGERS = 64;

  /**
   * Members greet each other more often than this, so a link that is silent for so long is dead.
   */
  private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(1);

  private static final Duration AFTER_FAILURE = Duration.ofMillis(100);

  private final Network network;
  private final ServerSocket socket;
  private final Network.Service service;
  private final Deque<Link> strangers = new ConcurrentLinkedDeque<>();

  Switchboard(Network network, ServerSocket socket, Network.Service service) {
    this.network = network;
    this.socket = socket;
    this.service = service;
  }

  void acceptUntilClosed() {
    while (!socket.isClosed()) {
      try {
        Link link = network.register(socket.accept());
        strangers.add(link);
        if (strangers.size() > MAX_STRANGERS) {
          Optional.ofNullable(strangers.poll()).ifPresent(Link::close);
        }
        network.start("belfry-raft-link", () -> serve(link));
      } catch (IOException e) {
        LOG.debug("a call was not taken", e);
        if (!socket.isClosed()) {
          Uninterruptibles.sleepUninterruptibly(AFTER_FAILURE);
        }
      }
    }
  }

  private void serve(Link link) {
    try (link) {
      String caller;
      try {
        caller = admit(link);
      } finally {
        strangers.remove(link);
      }
      link.established(IDLE_TIMEOUT);
      while (service.serve(caller, link.receive(), link)) {}
    } catch (IOException e) {
      LOG.debug("a link has ended", e);
    }
  }

  private String admit(Link link) throws IOException {
    Credentials credentials = network.credentials;
    var unused = link.secure(credentials, false, Network.GREETING_TIMEOUT);
    byte[] said = link.receive(Link.MAX_GREETING_BYTES).bytes();
    int proofAt = Math.max(0, said.length - Greeting.PROOF_BYTES);
    byte[] encoded = Arrays.copyOf(said, proofAt);
    byte[] proof = Arrays.copyOfRange(said, proofAt, said.length);
    if (!MessageDigest.isEqual(
        proof, credentials.proof(true, credentials.certificate(), encoded))) {
      throw refuse(link, Network.WRONG_SECRET);
    }
    Greeting greeting = Greeting.decode(encoded);
    Optional<String> objection = greeting.objection(network.node, network.cluster.get());
    if (objection.isPresent()) {
      throw refuse(link, objection.get());
    }
    link.answer(credentials.proof(false, credentials.certificate(), encoded));
    return greeting.caller();
  }

  private static IOException refuse(Link link, String reason) throws IOException {
    link.refuse(reason);
    return new Link.Refusal(reason);
  }
}
