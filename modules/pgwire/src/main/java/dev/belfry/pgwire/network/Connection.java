package dev.belfry.pgwire.network;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Session;
import dev.belfry.pgwire.access.Secrets;
import dev.belfry.protocol.Conversation;
import dev.belfry.protocol.Inbox;
import dev.belfry.protocol.Pause;
import dev.belfry.protocol.message.Frame;
import dev.belfry.protocol.message.Framer;
import dev.belfry.protocol.message.Opening;
import dev.belfry.protocol.message.Refusal;
import dev.belfry.protocol.message.Replies;
import dev.belfry.sql.session.SqlSession;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives an authenticated client's conversation its turns. Its fields belong to the event loop. */
@SuppressWarnings("FutureReturnValueIgnored") // A commit's outcome is read in the next turn.
final class Connection extends ChannelInboundHandlerAdapter {
  /** The heap that an idle connection takes, with its session. */
  private static final int OWN_BYTES = 8 << 10;

  /** A turn that took longer is not expected to be followed by a quick one. */
  private static final long QUICK_NANOS = 1_000_000;

  private enum State {
    OPENING, // the handshake still has the socket -> READY
    READY, // the event loop may take a turn -> WORKING, COMMITTING
    WORKING, // a worker, or the thread that the loop has lent, has the turn -> READY
    COMMITTING // no turn until a commit is durable -> READY
  }

  private final Server server;
  private final Channel channel;
  private final LendingEventLoop loop;
  private final Framer framer;
  private final Session session;
  private final Replies out;
  private final UnsentOutput unsent;
  private final Inbox inbox;
  private final Conversation conversation;
  private final RoundRobin round;
  private final int secret = Secrets.number();
  private final AtomicBoolean inRound = new AtomicBoolean();
  private State state = State.OPENING;
  private boolean draining;
  private boolean ending;
  private boolean unframed;

  /** Whether its last turn off the loop was quick. Whoever has the turn writes it. */
  private boolean wasQuick;

  private @Nullable BelfryException lastWords;

  private Connection(Server server, Channel channel, Framer framer, SqlSession sql) {
    this.server = server;
    this.channel = channel;
    this.loop = (LendingEventLoop) channel.eventLoop();
    this.framer = framer;
    this.session = sql.session();
    this.round = server.roundOf(channel);
    session.reserve("a connection").grow(OWN_BYTES);
    framer.useMemory(session.reserve("a message"));
    this.out = new Replies(session.reserve("a reply"));
    this.unsent = new UnsentOutput(channel, session.reserve("unsent replies"), this::advanceSoon);
    this.inbox = new Inbox(
        session.reserve("requests that wait their turn"),
        () -> channel.eventLoop().execute(this::throttle));
    this.conversation = new Conversation(sql, inbox, out, this::send);
  }

  /** Opens the session of a client that has proved its password. May block. */
  static Connection open(Server server, Channel channel, Framer framer, Opening.Startup startup) {
    SqlSession sql = SqlSession.open(server.belfry, startup.database(), startup.user());
    try {
      startup.settings().forEach(sql::setDefault);
      Connection connection = new Connection(server, channel, framer, sql);
      server.connections.add(connection);
      return connection;
    } catch (RuntimeException e) {
      sql.close();
      throw e;
    }
  }

  /** Greets the client, and takes over the bytes that it sent without waiting for that. */
  void begin(Queue<ByteBuf> early) {
    early.forEach(this::read);
    if (!ending) {
      state = State.READY;
      try {
        conversation.greet(secret, this::advanceSoon);
      } catch (RuntimeException e) {
        end(Refusal.of(e)); // An operator may have closed the session already.
      }
      advance();
    }
  }

  // For any thread

  int processId() {
    return session.id();
  }

  void cancel(int claimedSecret) {
    if (claimedSecret == secret) {
      session.cancel();
    }
  }

  void endWhenIdle() {
    channel.eventLoop().execute(() -> {
      draining = true;
      advance();
    });
  }

  void endNow() {
    channel.eventLoop().execute(() -> end(ConnectionTable.shutdown()));
  }

  private void advanceSoon() {
    if (inRound.compareAndSet(false, true)) {
      round.add(() -> {
        inRound.set(false);
        advance();
      });
    }
  }

  // The socket's events

  @Override
  public void channelRead(ChannelHandlerContext context, Object bytes) {
    read((ByteBuf) bytes);
  }

  @Override
  public void channelReadComplete(ChannelHandlerContext context) {
    if (loop.servesOne() && isReady() && conversation.awaitsRequest() && unsent.hasRoom(true)) {
      borrowThread(conversation::runOnClient); // It holds nobody up, even while it flushes.
    } else {
      advance();
    }
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    if (channel.isWritable()) {
      advanceSoon(); // Not at once: this event also arises inside a turn's own write.
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    end(null);
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
    boolean brokenSocket =
        failure instanceof IOException || failure.getCause() instanceof IOException;
    end(brokenSocket ? null : Refusal.of(failure));
  }

  private void read(ByteBuf bytes) {
    try {
      ByteBuffer unread = bytes.nioBuffer();
      Frame frame;
      while (!ending && (frame = framer.next(unread)) != null) {
        inbox.add(frame);
      }
      if (inbox.isFull()) {
        throttle();
      }
    } catch (BelfryException e) {
      unframed = true;
      end(e);
    } finally {
      bytes.release();
    }
  }

  private void throttle() {
    channel.config().setAutoRead(ending || !inbox.isFull());
  }

  // Turns

  private boolean isReady() {
    return state == State.READY && !ending;
  }

  private void advance() {
    if (!isReady()) {
      return;
    }
    try {
      if (unsent.hasRoom(conversation.isIdle())) {
        settle(conversation.runOnLoop());
      } else {
        conversation.checkOpen(); // A client that never reads again gets no other turn.
      }
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
      end(Refusal.of(e));
    }
  }

  private void settle(Pause pause) {
    if (out.isUrgent() || pause == Pause.INPUT || pause == Pause.YIELD) {
      send();
    }
    switch (pause) {
      case INPUT -> {
        if (draining && conversation.isIdle()) {
          end(ConnectionTable.shutdown());
        }
      }
      case YIELD -> advanceSoon();
      case THREAD -> {
        if (wasQuick) {
          borrowThread(conversation::runOnLoan);
        } else {
          goToWorker();
        }
      }
      case WAIT -> goToWorker();
      case COMMIT -> {
        state = State.COMMITTING;
        conversation.awaited().whenComplete((done, failure) -> giveBack(null));
      }
      case END -> end(null);
    }
  }

  private void borrowThread(Supplier<Pause> run) {
    loop.lend(() -> work(run), this::refused);
    state = State.WORKING;
  }

  private void goToWorker() {
    server.workers.execute(() -> work(conversation::runOnWorker), this::refused);
    state = State.WORKING;
  }

  private void refused(Throwable lackOfThreads) {
    giveBack(Refusal.of(lackOfThreads));
  }

  /** A turn off the loop. The loop finds out for itself why it paused. */
  private void work(Supplier<Pause> run) {
    BelfryException fatal = null;
    long startNanos = System.nanoTime();
    try {
      while (run.get() == Pause.YIELD) {
        send();
        if (!unsent.isWritable()) {
          break;
        }
      }
    } catch (RuntimeException | Error e) {
      fatal = Refusal.of(e);
    } finally {
      wasQuick = System.nanoTime() - startNanos < QUICK_NANOS;
      giveBack(fatal);
    }
  }

  private void giveBack(@Nullable BelfryException fatal) {
    channel.eventLoop().execute(() -> {
      state = State.READY;
      if (ending) {
        closeSession();
      } else if (fatal != null) {
        end(fatal);
      } else {
        advance();
      }
    });
  }

  private void send() {
    if (!out.isEmpty()) {
      unsent.write(out.take());
    }
  }

  // Ending. The session goes before the socket, so a client that sees the end finds its locks gone.

  private void end(@Nullable BelfryException reason) {
    if (ending) {
      return;
    }
    ending = true;
    lastWords = reason;
    switch (state) {
      case OPENING, READY -> closeSession();
      case WORKING -> server.chores.execute(session::close); // Makes the worker give up.
      case COMMITTING -> {}
    }
  }

  private void closeSession() {
    if (conversation.isIdle() || server.chores.isShutdown()) {
      closeSessionThen(this::hangUp);
    } else {
      server.chores.execute(
          () -> closeSessionThen(() -> channel.eventLoop().execute(this::hangUp)));
    }
  }

  private void closeSessionThen(Runnable next) {
    try {
      conversation.close();
    } finally {
      next.run();
    }
  }

  private void hangUp() {
    server.connections.remove(this);
    if (lastWords != null) {
      out.fatal(lastWords);
    }
    if (unframed) {
      GracefulClose.sayAndLinger(channel, out.take());
    } else {
      GracefulClose.say(channel, out.take());
    }
  }
}
