package dev.belfry.jdbc.socket;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Session;
import dev.belfry.protocol.Conversation;
import dev.belfry.protocol.Inbox;
import dev.belfry.protocol.Pause;
import dev.belfry.protocol.message.Frame;
import dev.belfry.protocol.message.Framer;
import dev.belfry.protocol.message.Opening;
import dev.belfry.protocol.message.Refusal;
import dev.belfry.protocol.message.Replies;
import dev.belfry.sql.session.SqlSession;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The server's side of one connection, run by whichever thread of the driver needs it to go on. */
final class Backend implements Peer {
  /** The protocol's own limit. The memory budget is what refuses a message that is too large. */
  private static final int MAX_MESSAGE_BYTES = 1 << 30;

  /** With this time-out the driver only peeks for a message, even in the middle of a COPY. */
  private static final int PEEK_MILLIS = 1;

  private record Login(Session session, Inbox inbox, Conversation conversation) {}

  private final Belfry engine;
  private final Runnable onClose;
  private final Framer framer = new Framer(MAX_MESSAGE_BYTES);
  private final Semaphore wakeUps = new Semaphore(0);
  private final Lock lock = new ReentrantLock();
  private final AtomicBoolean writing = new AtomicBoolean();
  private volatile @Nullable Login login;
  private volatile boolean closed;

  /** Whether requests have been written that may not have run to their end. */
  private volatile boolean owesReplies;

  // Guarded by the lock.
  private final Replies out;
  private final UnreadReplies unread;
  private boolean ended;

  Backend(Belfry engine, Runnable onClose) {
    this.engine = engine;
    this.onClose = onClose;
    this.out = new Replies(engine.memory().reserve("a reply"));
    this.unread = new UnreadReplies(engine.memory().reserve("unread replies"));
  }

  /** Mostly takes no lock, since the driver says goodbye while another thread may be reading. */
  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    checkNotClosed();
    if (writing.getAndSet(true)) {
      // Only the goodbye overlaps another write, and it sends the other thread's bytes again.
      close();
      return;
    }
    ByteBuffer in = ByteBuffer.wrap(bytes, offset, length);
    try {
      for (Frame frame = framer.next(in); frame != null; frame = framer.next(in)) {
        Login known = login;
        if (known == null) {
          logIn((Opening.Startup) Opening.decode(frame));
        } else if (!known.session.isClosed()) { // else the next read learns why
          known.inbox.add(frame);
          if (known.inbox.isFull() && frame.type() != Frame.TERMINATE) {
            makeRoom();
          }
        }
      }
      owesReplies = true;
    } catch (RuntimeException e) {
      end(Refusal.of(e));
    } finally {
      writing.set(false);
    }
  }

  @Override
  public int read(byte[] target, int offset, int length, int timeoutMillis) throws IOException {
    long deadlineNanos =
        timeoutMillis == 0 ? 0 : System.nanoTime() + MILLISECONDS.toNanos(timeoutMillis);
    while (true) {
      lock.lock();
      try {
        if (unread.available() == 0 && owesReplies && timeoutMillis > PEEK_MILLIS) {
          produceWithin(timeoutMillis);
        } else {
          produce();
        }
        checkNotClosed();
        if (unread.available() > 0) {
          return unread.read(target, offset, length);
        } else if (ended) {
          return -1;
        }
      } finally {
        lock.unlock();
      }
      awaitWakeUp(timeoutMillis, deadlineNanos);
    }
  }

  @Override
  public int available() {
    lock.lock();
    try {
      if (!owesReplies) {
        produce(); // only notifications, which take no time
      }
      return unread.available();
    } finally {
      lock.unlock();
    }
  }

  void cancel() {
    Login known = login;
    if (known != null) {
      known.session.cancel();
    }
  }

  /** Returns once the session's locks are gone, and the engine too if nothing else uses it. */
  @Override
  public void close() {
    closed = true;
    wakeUps.release();
    Login known = login;
    if (!lock.tryLock()) {
      if (known != null) {
        known.session.close();
      }
      lock.lock();
    }
    try {
      end(null);
    } finally {
      lock.unlock();
      onClose.run();
    }
  }

  private void logIn(Opening.Startup startup) {
    boolean interrupted = Thread.interrupted();
    lock.lock();
    try {
      SqlSession sql = SqlSession.openInProcess(engine, startup.database(), startup.user());
      Session session = sql.session();
      Inbox inbox = new Inbox(session.reserve("requests that wait their turn"), () -> {});
      Conversation conversation = new Conversation(sql, inbox, out, this::send);
      login = new Login(session, inbox, conversation);
      framer.useMemory(session.reserve("a message"));
      framer.enter(Framer.Phase.SERVING);
      out.authentication(Replies.Authentication.OK, "");
      startup.settings().forEach(sql::setDefault);
      sql.takeNotices().forEach(out::notice);
      conversation.greet(0, this::wakeUp);
      send();
    } finally {
      lock.unlock();
      restore(interrupted);
    }
  }

  private void makeRoom() {
    lock.lock();
    try {
      while (!ended && advance() != Pause.INPUT) {}
    } finally {
      lock.unlock();
    }
  }

  /** Goes on until there is something to read, or nothing to do. */
  private void produce() {
    while (unread.available() == 0 && !ended && advance() != Pause.INPUT) {}
  }

  private void produceWithin(int millis) throws SocketTimeoutException {
    ReadDeadline deadline = new ReadDeadline(this, millis);
    try (deadline) {
      produce();
    }
    if (deadline.hasPassed()) {
      throw timedOut();
    }
  }

  /**
   * Takes one turn. An interrupt that came before it stops no statement, just as with a server:
   * that is when programs roll back and clean up.
   */
  private Pause advance() {
    Login known = login;
    if (known == null) {
      return Pause.INPUT;
    }
    boolean interrupted = Thread.interrupted();
    try {
      Pause pause = known.conversation.runOnClient();
      if (pause == Pause.COMMIT) {
        known
            .conversation
            .awaited()
            .exceptionally(failure -> null)
            .join(); // the next turn reads it
        return pause;
      }
      send();
      if (pause == Pause.INPUT) {
        owesReplies = false;
      } else if (pause == Pause.END) {
        end(null);
      }
      return pause;
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
      end(Refusal.of(e));
      return Pause.END;
    } finally {
      restore(interrupted);
    }
  }

  private void send() {
    if (!out.isEmpty()) {
      unread.add(out.take());
    }
  }

  /** Closes the session, and leaves the reason to be read. */
  private void end(@Nullable BelfryException reason) {
    boolean interrupted = Thread.interrupted();
    lock.lock();
    try {
      Login known = login;
      if (!ended) {
        ended = true;
        if (reason != null) {
          out.fatal(reason);
        }
        unread.end(out.take());
        if (known != null) {
          known.conversation.close();
        }
      }
    } finally {
      lock.unlock();
      restore(interrupted);
    }
  }

  private void wakeUp() {
    if (wakeUps.availablePermits() == 0) {
      wakeUps.release();
    }
  }

  private void awaitWakeUp(int timeoutMillis, long deadlineNanos) throws InterruptedIOException {
    if (timeoutMillis == PEEK_MILLIS && Thread.currentThread().isInterrupted()) {
      throw timedOut();
    }
    long nanos = timeoutMillis == 0 ? Long.MAX_VALUE : deadlineNanos - System.nanoTime();
    try {
      if (!wakeUps.tryAcquire(nanos, NANOSECONDS)) {
        throw timedOut();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("the wait for a notification was interrupted");
    }
  }

  private void checkNotClosed() throws SocketException {
    if (closed) {
      throw new SocketException("Socket closed");
    }
  }

  private static SocketTimeoutException timedOut() {
    return new SocketTimeoutException("Read timed out");
  }

  private static void restore(boolean interrupted) {
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
