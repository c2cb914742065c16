package dev.belfry.relay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toUnmodifiableSet;

import com.google.common.hash.Hashing;
import dev.belfry.api.Belfry;
import dev.belfry.api.Channel;
import dev.belfry.api.Database;
import dev.belfry.api.Notification;
import dev.belfry.api.Session;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** One database's end of the relay: what its loops share. Thread-safe. */
final class RelayedDatabase {
  /** Marks what came from another node. */
  static final String ORIGIN = "relay";

  private static final int TOKEN_CHARS = 24;

  final String databaseName;
  final SharedChannels shared;
  final SharedConnection nats;
  final RelayStatus status;

  /** Stands for the database in subjects and stream names, which forbid many characters. */
  final String token;

  /**
   * Retained channels that the plain sender has heard, until the retained sender takes note. A
   * channel that is soon dropped again may leave no other trace.
   */
  final Set<String> busyRetainedChannels = ConcurrentHashMap.newKeySet();

  private final Belfry belfry;
  private volatile Feeds feeds = new Feeds(List.of(), Set.of());

  private record Feeds(List<Channel> among, Set<String> names) {}

  RelayedDatabase(
      Belfry belfry,
      String databaseName,
      SharedChannels shared,
      SharedConnection nats,
      RelayStatus status) {
    this.belfry = belfry;
    this.databaseName = databaseName;
    this.shared = shared;
    this.nats = nats;
    this.status = status;
    token = Hashing.sha256().hashString(databaseName, UTF_8).toString().substring(0, TOKEN_CHARS);
  }

  Database database() {
    return belfry.database(databaseName);
  }

  Session openSession() {
    Session session = database().openSession();
    session.setLabel("relay");
    // What a crash could take back here might already have reached other nodes.
    session.setSynchronousCommit(true);
    return session;
  }

  String plainSubject() {
    return "belfry.plain." + token;
  }

  /** The names of those channels that are retained and shared. */
  List<String> retained(List<Channel> channels) {
    return channels.stream()
        .filter(Channel::isRetained)
        .map(Channel::name)
        .filter(shared::contains)
        .toList();
  }

  /** The names of this node's feeds. */
  @SuppressWarnings("ReferenceEquality") // the list's identity is what tells of a change
  Set<String> feeds() {
    List<Channel> channels = database().channels();
    Feeds known = feeds;
    if (known.among() != channels) {
      known = new Feeds(
          channels,
          channels.stream()
              .filter(channel -> channel.table().isPresent())
              .map(Channel::name)
              .collect(toUnmodifiableSet()));
      feeds = known;
    }
    return known.names();
  }

  /** Whether a notification is shared, and was first sent on this node. */
  boolean isOutbound(Notification notification) {
    return !notification.origin().equals(Optional.of(ORIGIN))
        && shared.contains(notification.channel());
  }
}
