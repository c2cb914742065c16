package dev.belfry.shell.command;

import dev.belfry.api.Bookmark;
import dev.belfry.api.Channel;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Retention;
import dev.belfry.api.WriteTransaction;
import dev.belfry.shell.text.ShellFailure;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code channel:} commands. */
final class ChannelCommands {
  private ChannelCommands() {}

  @Command(description = "Create a channel that keeps its notifications, or a table's change feed.")
  static final class Create extends ShellCommand {
    @Parameters(paramLabel = "NAME", description = "Case matters.")
    String name = "";

    @Option(
        names = "--table",
        paramLabel = "TABLE",
        description = "Publish this table's changes as JSON.")
    @Nullable
    String table;

    @Option(
        names = "--retain",
        paramLabel = "LIMIT",
        description = "Such as 7d or 512MB. By default forever, and 64MB for a feed.")
    @Nullable
    String retention;

    @Override
    public void run(Call call) throws IOException {
      Channel created = call.sessions().current().write(transaction -> {
        Channel channel = table == null
            ? Channel.of(name)
            : Channel.feed(name, NameLookup.table(transaction, table));
        channel = retention == null ? channel : channel.retain(Retention.parse(retention));
        transaction.create(channel);
        return channel;
      });
      call.say("Created channel %s, with retention %s.".formatted(name, created.retention()));
    }
  }

  @Command(description = "Change how much a channel keeps.")
  static final class Retain extends ShellCommand {
    @Parameters(index = "0", paramLabel = "CHANNEL", description = "Case matters.")
    String name = "";

    @Parameters(index = "1", paramLabel = "LIMIT", description = "Such as 7d, 512MB or forever.")
    String limit = "";

    @Override
    public void run(Call call) throws IOException {
      Retention retention = Retention.parse(limit);
      call.sessions().current().write(transaction -> {
        transaction.alter(transaction.findChannel(name).orElse(Channel.of(name)).retain(retention));
        return name;
      });
      call.say("Channel %s has retention %s.".formatted(name, retention));
    }
  }

  @Command(description = "Remove a channel, with its notifications and subscriptions.")
  static final class Drop extends ShellCommand {
    @Parameters(paramLabel = "CHANNEL", description = "Case matters.")
    String name = "";

    @Override
    public void run(Call call) throws IOException {
      call.sessions().current().write(transaction -> {
        transaction.drop(Channel.of(name));
        return name;
      });
      call.say("Dropped channel " + name + ".");
    }
  }

  @Command(description = "List the retained channels and feeds, with their positions and sizes.")
  static final class ListChannels extends ShellCommand {
    @Override
    public void run(Call call) throws IOException {
      call.show(call.sessions().current().read(ReadTransaction::describeChannels));
    }
  }

  @Command(description = "List the named subscriptions, and how far behind each is.")
  static final class Subscriptions extends ShellCommand {
    @Override
    public void run(Call call) throws IOException {
      call.show(call.sessions().current().read(ReadTransaction::describeBookmarks));
    }
  }

  /** A command that writes one named subscription. */
  abstract static class OfSubscription extends ShellCommand {
    @Parameters(index = "0", paramLabel = "CHANNEL", description = "Case matters.")
    String channel = "";

    @Parameters(index = "1", paramLabel = "SUBSCRIPTION", description = "Its name.")
    String name = "";

    /** Returns what to tell the user. */
    abstract String change(WriteTransaction transaction, Bookmark subscription);

    @Override
    public void run(Call call) throws IOException {
      call.say(call.sessions()
          .current()
          .write(transaction -> change(transaction, Bookmark.subscription(channel, name))));
    }

    String standsAt(long position) {
      return "Subscription %s stands at %d.".formatted(name, position);
    }
  }

  @Command(description = "Record that a subscription has processed the positions that come next.")
  static final class Acknowledge extends OfSubscription {
    @Parameters(index = "2", paramLabel = "FIRST", description = "The first position.")
    long first;

    @Parameters(
        index = "3",
        arity = "0..1",
        paramLabel = "LAST",
        description = "The last, if there are several.")
    @Nullable
    Long last;

    @Override
    String change(WriteTransaction transaction, Bookmark subscription) {
      long end = last == null ? first : last;
      transaction.acknowledge(subscription, first, end);
      return standsAt(end);
    }
  }

  @Command(description = "Move a subscription to any position, creating it if need be.")
  static final class Seek extends OfSubscription {
    @Parameters(
        index = "2",
        paramLabel = "POSITION",
        description = "It resumes after this; 0 for the oldest kept.")
    long position;

    @Override
    String change(WriteTransaction transaction, Bookmark subscription) {
      transaction.setPosition(subscription, position);
      return standsAt(position);
    }
  }

  @Command(description = "Remove a named subscription.")
  static final class Forget extends OfSubscription {
    @Override
    String change(WriteTransaction transaction, Bookmark subscription) {
      if (!transaction.removePosition(subscription)) {
        throw new ShellFailure("there is no " + subscription);
      }
      return "Removed subscription " + name + ".";
    }
  }
}
