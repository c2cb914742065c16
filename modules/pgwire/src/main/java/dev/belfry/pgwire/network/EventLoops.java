package dev.belfry.pgwire.network;

import java.util.Comparator;
import java.util.concurrent.Executor;
import java.util.ArrayList;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import java.util.Collections;
import java.util.List;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.IoEventLoop;
import io.netty.channel.IoHandlerFactory;

/** The gateway's event loops, of which each new connection gets the one that has the fewest. */
final class EventLoops extends MultiThreadIoEventLoopGroup {
  private final List<LendingEventLoop> all = new ArrayList<>();

  /**
   * So many connections in a row get one loop. With two cores, a sender and its listener do better
   * on one, which leaves the other core to their clients.
   */
  private final int together;

  EventLoops(int count, StatementThreads workers) {
    super(count, new DefaultThreadFactory("belfry-gateway"), NioIoHandler.newFactory(), workers);
    forEach(loop -> all.add((LendingEventLoop) loop));
    together = count <= 2 ? 2 : 1;
  }

  /** For the listening socket, which does not count as a connection. */
  LendingEventLoop first() {
    return all.get(0);
  }

  /** Counts a connection, which the caller takes off again when it has closed. */
  @Override
  public IoEventLoop next() {
    LendingEventLoop chosen = Collections.min(all, Comparator.comparingInt(loop -> loop.connections.get() / together));
    chosen.connections.incrementAndGet();
    return chosen;
  }

  @Override
  protected IoEventLoop newChild(Executor threads, IoHandlerFactory unused, Object... workers) {
    return new LendingEventLoop(this, threads, new BusyPollStrategy(), (StatementThreads) workers[0]);
  }
}
