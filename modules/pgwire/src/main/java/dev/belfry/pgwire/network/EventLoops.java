package dev.belfry.pgwire.network;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.IoEventLoop;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Executor;

/**
 * The gateway's event loops, and which of them gets a new client. The second half are spares. Few
 * clients are quicker without those, since they wake each other within one thread, and the cores
 * stay free for commits. For the same reason a spare never polls.
 */
final class EventLoops {
  /** With fewer clients than this, a loop mostly waits for them. */
  private static final int BUSY_CLIENTS = 4;

  /** It registers each channel with the loop that {@link #leastBusy} gives. */
  final EventLoopGroup group;

  private final List<LendingEventLoop> all = new ArrayList<>();
  private final int preferred;

  EventLoops(int count, StatementThreads workers) {
    preferred = Math.max(1, count / 2);
    group =
        new MultiThreadIoEventLoopGroup(
            count, new DefaultThreadFactory("belfry-gateway"), NioIoHandler.newFactory()) {
          @Override
          protected IoEventLoop newChild(
              Executor threads, IoHandlerFactory handlers, Object... unused) {
            BusyPollStrategy polling = new BusyPollStrategy(all.size() < preferred);
            LendingEventLoop loop = new LendingEventLoop(this, threads, polling, workers);
            all.add(loop);
            return loop;
          }

          @Override
          public ChannelFuture register(Channel client) {
            return leastBusy().admit(client);
          }
        };
  }

  /** The loop that accepts clients. */
  EventLoop first() {
    return all.get(0);
  }

  private LendingEventLoop leastBusy() {
    Comparator<LendingEventLoop> byClients = Comparator.comparingInt(LendingEventLoop::clients);
    LendingEventLoop best = Collections.min(all.subList(0, preferred), byClients);
    return best.clients() < BUSY_CLIENTS ? best : Collections.min(all, byClients);
  }
}
