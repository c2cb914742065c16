package dev.belfry.raft.link;

import static java.util.Objects.requireNonNull;

import com.google.common.net.HostAndPort;
import com.google.common.primitives.Bytes;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.security.MessageDigest;
import java.security.cert.Certificate;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One member's links to the others, and what it knows of their troubles. Thread-safe. */
public final class Network implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Network.class);

  static final Duration GREETING_TIMEOUT = Duration.ofSeconds(5);
  static final String WRONG_SECRET = "the two have different secrets in belfry.cluster_secret";

  private static final Duration STALL_CHECK_INTERVAL = Duration.ofMillis(250);

  /** Answers the requests of members who have proved themselves. */
  public interface Service {
    /** Returns whether the link takes another request. */
    boolean serve(String caller, Link.Frame request, Link link) throws IOException;
  }

  final String node;
  final Credentials credentials;

  /** The id of this member's cluster, or nothing while it has none. */
  final Supplier<String> cluster;

  private final Map<String, String> configured;
  private final Duration timeout;
  private final ServerSocket listening;
  private final Map<String, String> learned = new ConcurrentHashMap<>();
  private final Map<String, Deque<Link>> idle = new ConcurrentHashMap<>();
  private final Map<String, String> troubles = new ConcurrentHashMap<>();
  private final Set<Link> open = ConcurrentHashMap.newKeySet();
  private final Set<Thread> threads = ConcurrentHashMap.newKeySet();
  private final CountDownLatch closed = new CountDownLatch(1);

  /**
   * Takes this member's port.
   *
   * @param configured addresses by name, which go before any that are learned
   * @param timeout how long a call may make no progress
   */
  public Network(
      String node,
      Map<String, String> configured,
      Credentials credentials,
      Supplier<String> cluster,
      Duration timeout) {
    this.node = node;
    this.configured = configured;
    this.credentials = credentials;
    this.cluster = cluster;
    this.timeout = timeout;
    this.listening = bind(requireNonNull(configured.get(node)));
  }

  /** Starts to take calls. */
  public void serve(Service service) {
    start("belfry-raft-accept", new Switchboard(this, listening, service)::acceptUntilClosed);
    start("belfry-raft-stalls", () -> {
      while (!awaitClose(STALL_CHECK_INTERVAL)) {
        open.stream().filter(Link::isStalled).forEach(Link::close);
      }
    });
  }

  /** Runs work that ends once the network has closed, which waits for it. */
  public void start(String name, Runnable work) {
    Thread thread = new Thread(
        () -> {
          try {
            work.run();
          } finally {
            threads.remove(Thread.currentThread());
          }
        },
        name);
    thread.setDaemon(true);
    threads.add(thread);
    thread.start();
  }

  /** Says whether it has closed in this time. */
  public boolean awaitClose(Duration time) {
    return Uninterruptibles.awaitUninterruptibly(closed, time);
  }

  public InetSocketAddress localAddress() {
    return (InetSocketAddress) listening.getLocalSocketAddress();
  }

  public void learn(String member, String address) {
    String before = learned.put(member, address);
    if (before != null && !before.equals(address)) {
      closeIdle(member);
    }
  }

  /** Where this member calls another; empty if it does not know. */
  public String addressOf(String member) {
    return configured.getOrDefault(member, learned.getOrDefault(member, ""));
  }

  /** Why the last call to a member failed; empty if it did not. */
  public String troubleWith(String member) {
    return troubles.getOrDefault(member, "");
  }

  /** Sends a request that may safely arrive twice, and returns its answer. */
  public byte[] call(String member, int type, byte[] request) throws IOException {
    Deque<Link> links = idle.computeIfAbsent(member, name -> new ConcurrentLinkedDeque<>());
    try {
      byte[] answer = callOnIdle(member, links, type, request);
      answer = answer != null ? answer : callOn(dial(member), links, type, request);
      if (troubles.remove(member) != null) {
        LOG.info("member \"{}\" answers again", member);
      }
      return answer;
    } catch (IOException e) {
      noteTrouble(member, e);
      throw e;
    }
  }

  /** A new link, which the caller closes. */
  public Link dial(String member) throws IOException {
    String address = addressOf(member);
    if (address.isEmpty()) {
      throw new IOException("its address is not known");
    }
    Socket plain = new Socket();
    Link link = register(plain);
    try {
      plain.connect(resolve(address), (int) timeout.toMillis());
      Certificate shown =
          link.secure(credentials, true, GREETING_TIMEOUT).getSession().getPeerCertificates()[0];
      byte[] greeting = new Greeting(Greeting.VERSION, node, member, cluster.get()).encode();
      byte[] proof = link.call(
          0,
          Bytes.concat(greeting, credentials.proof(true, shown, greeting)),
          Link.MAX_GREETING_BYTES);
      if (!MessageDigest.isEqual(proof, credentials.proof(false, shown, greeting))) {
        throw new Link.Refusal(WRONG_SECRET);
      }
      link.established(timeout);
      return link;
    } catch (IOException | RuntimeException e) {
      link.close();
      throw e;
    }
  }

  /** Ends every call, without waiting for those who were making it. */
  public void hangUp() {
    closed.countDown();
    try {
      listening.close();
    } catch (IOException e) {
      LOG.warn("the cluster's port did not close: {}", e.getMessage());
    }
    open.forEach(Link::close);
  }

  @Override
  public void close() {
    hangUp();
    while (!threads.isEmpty()) {
      threads.forEach(Uninterruptibles::joinUninterruptibly);
    }
  }

  Link register(Socket socket) {
    Link link = new Link(socket, open::remove);
    open.add(link);
    if (closed.getCount() == 0) { // either this sees the close, or the close sees the link
      link.close();
    }
    return link;
  }

  /** Null if there is none, or it has died while idle, as when the member has restarted. */
  private byte @Nullable [] callOnIdle(String member, Deque<Link> links, int type, byte[] request)
      throws IOException {
    Link link = links.pollLast();
    try {
      return link == null ? null : callOn(link, links, type, request);
    } catch (Link.Refusal e) {
      throw e;
    } catch (IOException e) {
      closeIdle(member);
      if (e instanceof SocketTimeoutException) {
        throw e;
      }
      return null;
    }
  }

  private static byte[] callOn(Link link, Deque<Link> links, int type, byte[] request)
      throws IOException {
    try {
      byte[] answer = link.call(type, request);
      links.addLast(link);
      return answer;
    } catch (Link.Refusal e) {
      links.addLast(link);
      throw e;
    } catch (IOException | RuntimeException e) {
      link.close();
      throw e;
    }
  }

  private void closeIdle(String member) {
    Deque<Link> links = idle.getOrDefault(member, new ArrayDeque<>(0));
    for (Link link; (link = links.poll()) != null; ) {
      link.close();
    }
  }

  private void noteTrouble(String member, IOException failure) {
    String trouble = failure instanceof Link.Refusal
        ? "refused: " + failure.getMessage()
        : "cannot be reached at " + addressOf(member);
    if (!trouble.equals(troubles.put(member, trouble)) && closed.getCount() > 0) {
      LOG.warn(
          "member \"{}\" {}{}",
          member,
          trouble,
          failure instanceof Link.Refusal ? "" : ": " + failure);
    }
  }

  private static ServerSocket bind(String address) {
    try {
      HostAndPort parsed = HostAndPort.fromString(address);
      return new ServerSocket(parsed.getPort(), 0, InetAddress.getByName(parsed.getHost()));
    } catch (IOException e) {
      throw new BelfryException(
          SqlState.IN_USE,
          "cannot listen for the cluster's members at %s: %s".formatted(address, e.getMessage()),
          e);
    }
  }

  private static InetSocketAddress resolve(String address) {
    HostAndPort parsed = HostAndPort.fromString(address);
    return new InetSocketAddress(parsed.getHost(), parsed.getPort());
  }
}
