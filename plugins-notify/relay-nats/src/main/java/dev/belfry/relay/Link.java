package dev.belfry.relay;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.belfry.api.Belfry;
import dev.belfry.api.Channel;
import dev.belfry.api.Database;
import dev.belfry.api.Notification;
import dev.belfry.api.Session;
import java.util.List;
import java.util.Optional;

/** One database's end of the relay: what its loops share. Thread-safe. */
final class Link {
  /** Marks what came from another node. */
  static final String ORIGIN = "relay";

  private static final int TOKEN_CHARS = 24;

  final String databaseName;
  final Selection selection;
  final Broker broker;
  final Progress progress;

  /** Stands for the database in subjects and stream names, which forbid many characters. */
  final String token;

  private final Belfry belfry;

  Link(Belfry belfry, String databaseName, Selection selection, Broker broker, Progress progress) {
    this.belfry = belfry;
    this.databaseName = databaseName;
    this.selection = selection;
    this.broker = broker;
    this.progress = progress;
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
        .filter(selection::contains)
        .toList();
  }

  /** Whether a notification is shared, and was first sent on this node. */
  boolean isOutbound(Notification notification) {
    return !notification.origin().equals(Optional.of(ORIGIN))
        && selection.contains(notification.channel());
  }
}
