package dev.belfry.shell.command;

import dev.belfry.api.ChannelPattern;
import dev.belfry.api.Listener;
import dev.belfry.api.Notification;
import dev.belfry.api.Session;
import dev.belfry.api.Setting;
import dev.belfry.shell.output.RowSink;
import dev.belfry.shell.text.ShellFailure;
import dev.belfry.shell.text.Values;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code notify:} commands. */
final class NotifyCommands {
  private static final List<String> COLUMNS = List.of("channel", "sender", "payload");
  private static final List<String> COLUMNS_WITH_POSITION =
      List.of("channel", "position", "sender", "payload");
  private static final int BATCH = 1000;

  private NotifyCommands() {}

  private static void sayChannels(Call call, ShellSession session) throws IOException {
    if (session.inTransaction()) {
      call.say("This takes effect at commit.");
    } else {
      String channels = String.join(", ", session.listener().channels());
      call.say("Listening to " + (channels.isEmpty() ? "nothing" : channels) + ".");
    }
  }

  /** A command that receives. */
  abstract static class Receiving extends ShellCommand {
    @Option(names = "--limit", paramLabel = "N", description = "Stop after this many.")
    long limit = Long.MAX_VALUE;

    private long received;

    private boolean showsPositions;

    /** Starts the result, which has positions if the listener names a retained channel. */
    RowSink start(Call call, Listener listener) {
      Set<String> heard = listener.channels();
      showsPositions = call.sessions().current().database().channels().stream()
          .anyMatch(channel -> channel.isRetained() && heard.contains(channel.name()));
      return call.rows(showsPositions ? COLUMNS_WITH_POSITION : COLUMNS);
    }

    /** Shows one batch, and returns whether there may be more to show. */
    boolean receive(Listener listener, Duration wait, RowSink sink) throws IOException {
      if (limit < 1) {
        throw new ShellFailure("--limit cannot be " + limit);
      }
      List<Notification> batch = listener.poll((int) Math.min(BATCH, limit - received), wait);
      for (Notification notification : batch) {
        List<@Nullable Object> row = new ArrayList<>(
            List.of(notification.channel(), notification.senderId(), payload(notification)));
        if (showsPositions) {
          row.add(1, notification.position() == 0 ? null : notification.position());
        }
        sink.add(row);
      }
      received += batch.size();
      return !batch.isEmpty() && received < limit;
    }

    long received() {
      return received;
    }

    static Duration duration(String text) {
      return Setting.duration("--timeout", "0", "").parse(text);
    }

    /** Text, unless the bytes are not UTF-8. */
    private static Object payload(Notification notification) {
      byte[] bytes = notification.payloadBytes();
      String text = notification.payload();
      return Arrays.equals(bytes, text.getBytes(StandardCharsets.UTF_8)) ? text : bytes;
    }
  }

  @Command(description = "Make this session listen to channels.")
  static final class Listen extends ShellCommand {
    @Parameters(arity = "1..*", paramLabel = "CHANNEL", description = "Case matters.")
    List<String> channels = new ArrayList<>();

    @Mixin
    ListenOptions how = new ListenOptions();

    @Override
    public void run(Call call) throws IOException {
      sayChannels(call, call.sessions().current().write(transaction -> {
        how.listen(transaction, channels);
        return call.sessions().current();
      }));
    }
  }

  @Command(description = "Stop listening to channels.")
  static final class Unlisten extends ShellCommand {
    @Parameters(paramLabel = "CHANNEL", description = "Case matters.")
    List<String> channels = new ArrayList<>();

    @Option(names = "--all", description = "Stop listening to any.")
    boolean all;

    @Option(names = "--like", description = "Take each name as a pattern.")
    boolean like;

    @Override
    public void run(Call call) throws IOException {
      if (all != channels.isEmpty()) {
        throw new ShellFailure("name the channels, or give --all");
      }
      ShellSession session = call.sessions().current();
      session.write(transaction -> {
        if (like) {
          channels.forEach(pattern -> transaction.unlisten(ChannelPattern.of(pattern)));
        } else {
          channels.forEach(transaction::unlisten);
        }
        if (all) {
          transaction.unlistenAll();
        }
        return channels;
      });
      sayChannels(call, session);
    }
  }

  @Command(description = "Send a notification; in a transaction, at its commit.")
  static final class Send extends ShellCommand {
    @Parameters(index = "0", paramLabel = "CHANNEL", description = "Case matters.")
    String channel = "";

    @Parameters(
        index = "1",
        arity = "0..1",
        paramLabel = "PAYLOAD",
        description = "Text, best in single quotes. Put -- before one that starts with a dash.")
    String payload = "";

    @Override
    public void run(Call call) throws IOException {
      ShellSession session = call.sessions().current();
      session.write(transaction -> {
        transaction.publish(channel, payload);
        return channel;
      });
      SessionCommands.sayWarnings(call, session);
    }
  }

  @Command(description = "Show the notifications that have arrived for this session.")
  static final class Poll extends Receiving {
    @Option(
        names = "--timeout",
        paramLabel = "TIME",
        description = "Wait this long for the first, such as 500ms or 5s.")
    String timeout = "0";

    @Option(names = "--quiet", description = "Print nothing if none has arrived.")
    boolean quiet;

    @Override
    public void run(Call call) throws IOException {
      ShellSession session = call.sessions().current();
      RowSink sink = start(call, session.listener());
      try {
        Duration wait = duration(timeout);
        while (receive(session.listener(), wait, sink)) {
          wait = Duration.ZERO;
        }
      } catch (RuntimeException e) {
        if (received() > 0) {
          sink.close(); // they have left the queue, so they must be shown
        }
        throw e;
      }
      if (quiet && received() == 0) {
        return;
      }
      sink.close();
      call.aside("(" + Values.count(received(), "notification")
          + (session.inTransaction() ? "; none arrive inside a transaction)" : ")"));
    }
  }

  @Command(description = "Show notifications as they arrive, until Ctrl-C.")
  static final class Tail extends Receiving {
    private static final Duration A_LONG_TIME = Duration.ofDays(36_500);

    @Parameters(
        paramLabel = "CHANNEL",
        description = "Listen to these meanwhile. By default, to the session's own.")
    List<String> channels = new ArrayList<>();

    @Option(
        names = "--timeout",
        paramLabel = "TIME",
        description = "Stop when none has come for this long.")
    String timeout = "";

    @Mixin
    ListenOptions how = new ListenOptions();

    @Override
    public void run(Call call) throws IOException {
      ShellSession session = call.sessions().current();
      if (!channels.isEmpty()) {
        try (Session own = session.database().openSession()) {
          own.write(transaction -> how.listen(transaction, channels));
          follow(call, own.listener());
        }
      } else if (how.given() > 0) {
        throw new ShellFailure("name the channel that --like, --from or --subscription is for");
      } else if (session.inTransaction() || session.listener().channels().isEmpty()) {
        throw new ShellFailure(
            "name a channel: this session listens to none, or is in a transaction");
      } else {
        follow(call, session.listener());
      }
    }

    private void follow(Call call, Listener listener) throws IOException {
      Duration wait = timeout.isEmpty() ? A_LONG_TIME : duration(timeout);
      call.aside("Waiting on " + String.join(", ", listener.channels()) + ". Ctrl-C stops.");
      try (RowSink sink = start(call, listener)) {
        while (receive(listener, wait, sink)) {
          sink.flush();
        }
      }
    }
  }

  @Command(description = "List every listener, with its channels, positions and lag.")
  static final class Listeners extends ShellCommand {
    @Override
    public void run(Call call) throws IOException {
      call.show(call.management().listeners());
    }
  }

  @Command(description = "List the channels that are listened to.")
  static final class Channels extends ShellCommand {
    @Override
    public void run(Call call) throws IOException {
      call.show(call.management().channels());
    }
  }

  @Command(description = "Show the queue's head, tail and usage, and the counts of wake-ups.")
  static final class Status extends ShellCommand {
    @Override
    public void run(Call call) throws IOException {
      call.showUpright(call.management().notifyStatus());
    }
  }
}
