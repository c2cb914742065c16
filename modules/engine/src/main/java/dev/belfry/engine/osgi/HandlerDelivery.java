package dev.belfry.engine.osgi;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.belfry.api.Belfry;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Bookmark;
import dev.belfry.api.Database;
import dev.belfry.api.Notification;
import dev.belfry.api.NotificationHandler;
import dev.belfry.api.Session;
import dev.belfry.api.SqlState;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Passes one channel to one handler, on a thread of its own, and listens anew after any failure.
 *
 * <p>A retained channel's position is stored after each batch and when the handler leaves. It
 * covers exactly the calls that have returned, so a successor neither skips nor repeats one.
 */
final class HandlerDelivery {
  private static final Logger LOG = LoggerFactory.getLogger(HandlerDelivery.class);

  /** Shares a commit among many calls, and bounds what a crash can repeat. */
  private static final int BATCH = 1000;

  /** The pause after a failure, and between looks at whether a channel has become retained. */
  private static final long PAUSE_MILLIS = 500;

  /** What a handler has asked for. */
  record Address(String database, String channel, String subscription) {
    Bookmark bookmark() {
      return Bookmark.subscription(channel, subscription);
    }
  }

  final Address address;

  private final Belfry belfry;
  private final NotificationHandler handler;
  private final Set<Address> taken;
  private final Thread thread = new Thread(this::run, "belfry-handler");
  private final Semaphore wakeUps = new Semaphore(0);
  private final CountDownLatch stopping = new CountDownLatch(1);
  private volatile String fault = "";

  // For the thread alone, once it has started.
  private @Nullable Session session;
  private boolean retained;
  private boolean holdsSubscription;

  HandlerDelivery(Belfry belfry, NotificationHandler handler, Address address, Set<Address> taken) {
    this.belfry = belfry;
    this.handler = handler;
    this.address = address;
    this.taken = taken;
  }

  /** Listens before it returns, so that a plain channel's next commit is heard. */
  void start() {
    try {
      session = listen();
    } catch (BelfryException e) {
      report(e.getMessage());
    }
    thread.setDaemon(true);
    thread.start();
  }

  /** Waits for the call under way, and interrupts one that outlasts the limit. */
  void stop(Duration limit) {
    stopping.countDown();
    wakeUps.release();
    if (!thread.equals(Thread.currentThread())) {
      Uninterruptibles.joinUninterruptibly(thread, Math.max(1, limit.toMillis()), MILLISECONDS);
      thread.interrupt();
    }
  }

  /** Why it is not being served; empty if it is. */
  String fault() {
    return fault;
  }

  private void run() {
    try {
      while (!isStopping()) {
        try {
          deliverSome();
        } catch (BelfryException e) {
          report(e.getMessage());
          hangUp();
          if (e.code().equals(SqlState.POSITION_GONE)) {
            skipToOldest();
          }
          pause();
        } catch (RuntimeException e) {
          report(e.toString());
          hangUp();
          pause();
        }
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    } finally {
      if (!isStopping()) {
        report("its thread has died. Restart its bundle.");
      }
      hangUp();
    }
  }

  private void deliverSome() throws InterruptedException {
    if (session == null) {
      session = listen();
      fault = "";
    }
    Session listening = session;
    if (retained && (listening.isOnFollower() || listening.listener().channels().isEmpty())) {
      hangUp(); // The leader's handler has the subscription, and goes on moving it.
      pause();
      return;
    }
    List<Notification> batch = listening.listener().drain(BATCH);
    if (retained) {
      deliverRetained(listening, batch);
    } else {
      // Once the channel is retained, its replay brings whatever it has kept.
      batch.stream().filter(heard -> !heard.isRetained() && !isStopping()).forEach(this::offer);
      if (batch.isEmpty() && isRetained(listening.database())) {
        hangUp();
        return;
      }
    }
    if (batch.isEmpty() && wakeUps.tryAcquire(PAUSE_MILLIS, MILLISECONDS)) {
      wakeUps.drainPermits();
    }
  }

  private void deliverRetained(Session listening, List<Notification> batch)
      throws InterruptedException {
    List<Notification> left = batch;
    while (!left.isEmpty() && !isStopping()) {
      int handled = 0;
      while (handled < left.size() && !isStopping() && offer(left.get(handled))) {
        handled++;
      }
      List<Notification> done = left.subList(0, handled);
      listening.write(tx -> tx.acknowledge(address.bookmark(), done));
      left = List.copyOf(left.subList(handled, left.size()));
      if (!left.isEmpty()) {
        pause();
      }
    }
  }

  private boolean offer(Notification notification) {
    try {
      handler.handle(notification);
      fault = "";
      return true;
    } catch (Throwable e) {
      report("it threw " + e);
      return false;
    } finally {
      Thread.interrupted(); // A flag that the handler has left set would end its deliveries.
    }
  }

  private Session listen() {
    Session opened = belfry.database(address.database()).openSession();
    try {
      opened.setLabel(address.subscription());
      retained = isRetained(opened.database());
      holdsSubscription = retained && taken.add(address);
      if (retained && !holdsSubscription) {
        throw new BelfryException(SqlState.IN_USE, "another handler has this subscription");
      }
      opened.write(tx -> {
        if (!retained) {
          tx.listen(address.channel());
        } else if (!opened.isOnFollower()) {
          tx.listenFrom(address.channel(), tx.position(address.bookmark()).orElse(0));
        }
      });
      opened.listener().onReady(wakeUps::release);
      return opened;
    } catch (RuntimeException e) {
      opened.close();
      hangUp();
      throw e;
    }
  }

  private void hangUp() {
    if (session != null) {
      session.close();
      session = null;
    }
    if (holdsSubscription) {
      taken.remove(address);
      holdsSubscription = false;
    }
  }

  /** What retention has taken is lost for good, and waiting would only lose more. */
  private void skipToOldest() {
    try {
      belfry.database(address.database()).write(tx -> tx.setPosition(address.bookmark(), 0));
    } catch (BelfryException e) {
      report(e.getMessage());
    }
  }

  private boolean isRetained(Database database) {
    return database.channels().stream()
        .anyMatch(channel -> channel.isRetained() && channel.name().equals(address.channel()));
  }

  private void report(String problem) {
    String line = "the handler %s of channel \"%s\" is failing: %s"
        .formatted(address.subscription(), address.channel(), problem);
    if (!line.equals(fault) && !isStopping()) {
      LOG.warn(line);
    }
    fault = line;
  }

  private void pause() throws InterruptedException {
    var unused = stopping.await(PAUSE_MILLIS, MILLISECONDS);
  }

  private boolean isStopping() {
    return stopping.getCount() == 0;
  }
}
