package dev.belfry.shell.command;

import dev.belfry.api.Bookmark;
import dev.belfry.api.ChannelPattern;
import dev.belfry.api.WriteTransaction;
import dev.belfry.shell.text.ShellFailure;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how a command's channels are listened to. */
final class ListenOptions {
  @Option(names = "--like", description = "Take each name as a pattern, such as 'orders.%'.")
  boolean like;

  @Option(
      names = "--from",
      paramLabel = "POSITION",
      description = "Replay a retained channel after this; 0 for the oldest kept.")
  @Nullable
  Long from;

  @Option(
      names = "--subscription",
      paramLabel = "NAME",
      description = "Replay after this subscription's position.")
  @Nullable
  String subscription;

  /** Stages the LISTENs. */
  void listen(WriteTransaction transaction, List<String> channels) {
    if (given() > 1) {
      throw new ShellFailure("give only one of --like, --from and --subscription");
    }
    for (String channel : channels) {
      if (like) {
        transaction.listen(ChannelPattern.of(channel));
      } else if (from != null) {
        transaction.listenFrom(channel, from);
      } else if (subscription != null) {
        transaction.listenFrom(
            channel,
            transaction.position(Bookmark.subscription(channel, subscription)).orElse(0));
      } else {
        transaction.listen(channel);
      }
    }
  }

  /** How many of the options were given. */
  long given() {
    return Stream.of(like, from != null, subscription != null)
        .filter(option -> option)
        .count();
  }
}
