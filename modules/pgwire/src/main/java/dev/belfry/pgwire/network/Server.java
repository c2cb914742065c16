package dev.belfry.pgwire.network;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.IoEventLoop;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The listening socket, and the threads that its connections share. */
public final class Server {
  /** The operating system lowers this to its own limit. */
  private static final int ACCEPT_BACKLOG = 8192;

  private static final int CHORE_THREADS = 4;

  /** Lets a worker fill a few buffers while the event loop writes the last. */
  private static final WriteBufferWaterMark UNSENT_BYTES =
      new WriteBufferWaterMark(128 << 10, 256 << 10);

  /** The time for sessions to end once they have been told to. */
  private static final Duration LAST_WAIT = Duration.ofSeconds(10);

  final Belfry belfry;
  final Options options;
  final ConnectionTable connections;

  /**
   * Drives the event loops, and runs statements, which may wait for as long as another client
   * likes.
   */
  final StatementThreads workers =
      new StatementThreads(new DefaultThreadFactory("belfry-statement", true));

  /** Opens and closes sessions, which may wait only for the disk. */
  final ExecutorService chores =
      Executors.newFixedThreadPool(CHORE_THREADS, daemons("belfry-login-%d"));

  private final EventLoopGroup loops;
  private final Map<EventExecutor, RoundRobin> rounds = new HashMap<>();
  private volatile @Nullable InetSocketAddress address;
  private @Nullable Channel acceptor;

  private Server(Belfry belfry, Options options) {
    this.belfry = belfry;
    this.options = options;
    this.connections =
        new ConnectionTable(options.maxConnections(), belfry.memory().limitBytes());
    this.loops =
        new MultiThreadIoEventLoopGroup(
            options.eventLoops(),
            new DefaultThreadFactory("belfry-gateway"),
            NioIoHandler.newFactory()) {
          @Override
          protected IoEventLoop newChild(
              Executor threads, IoHandlerFactory handlers, Object... unused) {
            return new LendingEventLoop(this, threads, new BusyPollStrategy(), workers);
          }
        };
    for (EventExecutor loop : loops) {
      rounds.put(loop, new RoundRobin(loop));
      loop.terminationFuture().addListener(ended -> reportUnlessStopping());
    }
  }

  /** Netty only logs the death of an event loop, whose clients would then wait for ever. */
  private void reportUnlessStopping() {
    if (!chores.isShutdown()) {
      Thread thread = Thread.currentThread();
      thread
          .getUncaughtExceptionHandler()
          .uncaughtException(thread, new InternalError("an event loop of the gateway has died"));
    }
  }

  public static Server start(Belfry belfry, Options options) {
    Server server = new Server(belfry, options);
    server.bind();
    return server;
  }

  private synchronized void bind() {
    ChannelFuture bound = new ServerBootstrap()
        .group(loops)
        .channelFactory(NioServerSocketChannel::new)
        .option(ChannelOption.SO_BACKLOG, ACCEPT_BACKLOG)
        .childOption(ChannelOption.SO_KEEPALIVE, true)
        .childOption(ChannelOption.TCP_NODELAY, true)
        .childOption(ChannelOption.WRITE_BUFFER_WATER_MARK, UNSENT_BYTES)
        .childHandler(new ChannelInitializer<>() {
          @Override
          protected void initChannel(Channel channel) {
            ((LendingEventLoop) channel.eventLoop()).count(channel);
            channel.pipeline().addLast(new Handshake(Server.this, channel));
          }
        })
        .bind(options.address())
        .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      stopThreads();
      throw new BelfryException(
          SqlState.IN_USE,
          "cannot listen on %s, port %d: %s. Choose another port or address."
              .formatted(
                  options.address().getHostString(),
                  options.address().getPort(),
                  bound.cause().getMessage()),
          bound.cause());
    }
    acceptor = bound.channel();
    address = (InetSocketAddress) acceptor.localAddress();
  }

  public InetSocketAddress address() {
    return requireNonNull(address);
  }

  /** The host and port by which this machine reaches it. */
  public String localAuthority() {
    InetAddress host = address().getAddress();
    InetAddress reachable = host.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : host;
    return HostAndPort.fromParts(reachable.getHostAddress(), address().getPort())
        .toString();
  }

  RoundRobin roundOf(Channel channel) {
    return requireNonNull(rounds.get(channel.eventLoop()));
  }

  public synchronized void close() {
    if (acceptor == null) {
      return;
    }
    acceptor.close().awaitUninterruptibly();
    acceptor = null;
    connections.close().forEach(Connection::endWhenIdle);
    if (!connections.awaitEmpty(options.drainTimeout())) {
      connections.close().forEach(Connection::endNow);
      connections.awaitEmpty(LAST_WAIT);
    }
    stopThreads();
  }

  private void stopThreads() {
    chores.shutdown(); // A login under way still needs its event loop, to be turned away.
    if (!Uninterruptibles.awaitTerminationUninterruptibly(chores, LAST_WAIT)) {
      LoggerFactory.getLogger(Server.class)
          .warn("the gateway stopped before all its sessions had closed");
    }
    loops.shutdownGracefully(0, LAST_WAIT.toSeconds(), SECONDS).awaitUninterruptibly();
    workers.shutdown();
  }

  private static ThreadFactory daemons(String name) {
    return new ThreadFactoryBuilder().setDaemon(true).setNameFormat(name).build();
  }
}
