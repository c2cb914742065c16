package dev.belfry.engine.session;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Bookmark;
import dev.belfry.api.ChangeTracker;
import dev.belfry.api.Channel;
import dev.belfry.api.ChannelPattern;
import dev.belfry.api.Column;
import dev.belfry.api.Database;
import dev.belfry.api.Feed;
import dev.belfry.api.Index;
import dev.belfry.api.Isolation;
import dev.belfry.api.Listener;
import dev.belfry.api.Notification;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Session;
import dev.belfry.api.SqlState;
import dev.belfry.api.Subscription;
import dev.belfry.api.Table;
import dev.belfry.api.WriteTransaction;
import dev.belfry.engine.transaction.Bookmarks;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;

/** The handle of a database. */
final class EngineDatabase implements Database {
  final long id;
  final SessionGroup group;
  private final String name;
  private final Sessions sessions;

  EngineDatabase(Sessions sessions, long id, String name, SessionGroup group) {
    this.group = group;
    this.sessions = sessions;
    this.id = id;
    this.name = name;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Session openSession() {
    return sessions.open(this, false);
  }

  @Override
  public ReadTransaction beginRead() {
    return sessions.open(this, true).beginRead();
  }

  @Override
  public WriteTransaction beginWrite(Isolation isolation) {
    return sessions.open(this, true).beginWrite(isolation);
  }

  @Override
  public void createIfAbsent(Table table, Index... indexes) {
    write(tx -> {
      if (!created(() -> tx.create(table))) {
        Table existing = tx.table(table.lookupName());
        checkServes(existing, table, serves(existing, table));
      }
      for (Index index : indexes) {
        if (!created(() -> tx.create(index))) {
          Index existing = tx.findIndex(index.lookupName()).orElse(table.primaryIndex());
          checkServes(existing, index, existing.equals(index));
        }
      }
    });
  }

  @Override
  public void createIfAbsent(Channel channel) {
    write(tx -> {
      if (!created(() -> tx.create(channel))) {
        Channel existing = tx.findChannel(channel.name()).orElse(channel);
        checkServes(
            existing,
            channel,
            existing.table().equals(channel.table())
                && existing.isRetained() == channel.isRetained());
      }
    });
  }

  @Override
  public List<Channel> channels() {
    return sessions.channelsOf(id).definitions();
  }

  @Override
  public Listener listen(String... channels) {
    return listening(tx -> List.of(channels).forEach(tx::listen));
  }

  @Override
  public Listener listen(ChannelPattern pattern) {
    return listening(tx -> tx.listen(pattern));
  }

  @Override
  public Listener listenFrom(String channel, long position) {
    return listening(tx -> tx.listenFrom(channel, position));
  }

  @Override
  public Listener resume(Bookmark subscription) {
    return listening(tx -> tx.listenFrom(
        Bookmarks.channelOf(subscription), tx.position(subscription).orElse(0)));
  }

  @Override
  public Feed openFeed(String channel) {
    EngineSession listening = sessions.open(this, false);
    try {
      return EngineFeed.open(channel, listening, (EngineReadTransaction) beginRead());
    } catch (RuntimeException e) {
      listening.close();
      throw e;
    }
  }

  @Override
  public ChangeTracker track(Runnable onChange) {
    return sessions.resources.track(id, onChange);
  }

  private Listener listening(Consumer<WriteTransaction> listens) {
    return listening(listens, EngineSession::listener);
  }

  /** Opens a session that listens, and gives it to what then owns it. */
  private <T> T listening(Consumer<WriteTransaction> listens, Function<EngineSession, T> owner) {
    EngineSession session = sessions.open(this, false);
    try {
      session.write(listens);
      return owner.apply(session);
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  @Override
  public Subscription subscribe(
      String channel, Executor executor, Consumer<? super Notification> callback) {
    return listening(
        tx -> tx.listen(channel),
        session -> session.notifications.subscribeThenClose(executor, callback));
  }

  /** Trying first also covers another session that is creating the same thing. */
  private static boolean created(Runnable creation) {
    try {
      creation.run();
      return true;
    } catch (BelfryException e) {
      if (!e.code().equals(SqlState.DUPLICATE_TABLE)
          && !e.code().equals(SqlState.DUPLICATE_OBJECT)) {
        throw e;
      }
      return false;
    }
  }

  private static boolean serves(Table existing, Table wanted) {
    return namesOf(existing.primaryKey()).equals(namesOf(wanted.primaryKey()))
        && wanted.columns().stream()
            .allMatch(column -> existing.findColumn(column.name()).stream()
                .anyMatch(found -> found.type() == column.type()));
  }

  private static List<String> namesOf(List<Column<?>> columns) {
    return columns.stream().map(Column::name).toList();
  }

  private static void checkServes(Object existing, Object wanted, boolean serves) {
    if (!serves) {
      throw new BelfryException(
          SqlState.INVALID_DEFINITION,
          "cannot create %s: it exists with another definition, %s".formatted(wanted, existing));
    }
  }
}
