package dev.belfry.api;

import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A set of tables and channels. Thread-safe, and needs no closing. Each transaction begun here has
 * a session of its own, which ends with it.
 */
@ProviderType
public interface Database extends Transactional {
  /**
   * Returns a name that a database can have: 1 to 255 bytes of UTF-8, without U+0000. Fails with
   * {@link SqlState#INVALID_NAME} for any other.
   */
  static String checkName(String name) {
    return Names.check("a database", name);
  }

  /** The name. */
  String name();

  /** Opens a session, which the caller closes. */
  Session openSession();

  /**
   * Creates whichever of a table and its indexes are missing, in one commit. Fails with
   * {@link SqlState#INVALID_DEFINITION} if one exists with another key, or without one of the
   * columns.
   */
  void createIfAbsent(Table table, Index... indexes);

  /**
   * Creates a channel unless it exists. Fails with {@link SqlState#INVALID_DEFINITION} if it exists
   * for another table, or only one of the two retains nothing. Its retention stays as it is.
   */
  void createIfAbsent(Channel channel);

  /**
   * The retained channels and feeds, by name. It costs a few memory reads, and the instance stays
   * the same until one is created, altered or dropped, so it may be polled often.
   */
  List<Channel> channels();

  /** Opens a session that listens to these channels from now on, and returns its listener. */
  Listener listen(String... channels);

  /** The same for the channels that match a pattern. */
  Listener listen(ChannelPattern pattern);

  /** The same for {@linkplain WriteTransaction#listenFrom what follows a position}. */
  Listener listenFrom(String channel, long position);

  /**
   * Listens from a named subscription's stored position, or from 0 if it has none. Receiving does
   * not move it; {@link WriteTransaction#acknowledge(Bookmark, List)} does.
   */
  Listener resume(Bookmark subscription);

  /**
   * Takes a snapshot of a feed's table, and subscribes to exactly the changes after it. Fails with
   * {@link SqlState#UNKNOWN_OBJECT}, or with {@link SqlState#WRONG_STATE} if the channel is no
   * feed.
   */
  Feed openFeed(String channel);

  /** Listens to a channel and {@linkplain Listener#subscribe subscribes}, until that ends. */
  Subscription subscribe(
      String channel, Executor executor, Consumer<? super Notification> callback);

  /**
   * Starts a tracker, which watches no table yet and which the caller closes.
   *
   * @param onChange runs when there has come to be something to take, and need not run again before
   *     that is taken. It runs on a committing thread, so it must only wake another.
   */
  ChangeTracker track(Runnable onChange);
}
