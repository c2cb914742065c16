package dev.belfry.shell.command;

import dev.belfry.api.Isolation;
import dev.belfry.shell.text.ShellFailure;
import dev.belfry.shell.text.Values;
import java.io.IOException;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code session:} commands. */
final class SessionCommands {
  private SessionCommands() {}

  static void sayWarnings(Call call, ShellSession session) throws IOException {
    for (String warning : session.takeWarnings()) {
      call.say("Warning: " + warning);
    }
  }

  private static void actOn(String id, IntPredicate action) {
    if (!id.matches("\\d{1,9}") || !action.test(Integer.parseInt(id))) {
      throw new ShellFailure("there is no session " + Values.quote(id) + ". See session:list.");
    }
  }

  @Command(description = "Open another session in this shell, and use it.")
  static final class Open extends ShellCommand {
    @Parameters(paramLabel = "NAME", description = "What to call it. The first is main.")
    String name = "";

    @Option(names = "--database", paramLabel = "DATABASE", description = "By default, belfry.")
    String database = "belfry";

    @Override
    public void run(Call call) throws IOException {
      int id = call.sessions().open(name, database).id();
      call.say("Using the new session %s, which has id %d.".formatted(name, id));
    }
  }

  @Command(description = "Run the next commands in another of this shell's sessions.")
  static final class Use extends ShellCommand {
    @Parameters(paramLabel = "SESSION", description = "Its name.")
    String name = "";

    @Override
    public void run(Call call) {
      call.sessions().use(name);
    }
  }

  @Command(description = "Start a transaction. Without one, each command commits by itself.")
  static final class Begin extends ShellCommand {
    @Option(names = "--repeatable-read", description = "Read one snapshot throughout.")
    boolean repeatable;

    @Option(
        names = "--serializable",
        description = "The same, and fail unless it could have run alone.")
    boolean serializable;

    @Override
    public void run(Call call) throws IOException {
      call.sessions()
          .current()
          .begin(
              serializable
                  ? Isolation.SERIALIZABLE
                  : repeatable ? Isolation.REPEATABLE_READ : Isolation.READ_COMMITTED);
    }
  }

  @Command(description = "Commit the transaction: its rows and its notifications together.")
  static final class Commit extends ShellCommand {
    @Override
    public void run(Call call) throws IOException {
      ShellSession session = call.sessions().current();
      session.end(true);
      call.say("Committed.");
      sayWarnings(call, session);
    }
  }

  @Command(description = "Discard the transaction.")
  static final class Rollback extends ShellCommand {
    @Override
    public void run(Call call) throws IOException {
      call.sessions().current().end(false);
      call.say("Rolled back.");
    }
  }

  @Command(description = "List all sessions of the engine, and whom each waits for.")
  static final class ListSessions extends ShellCommand {
    @Override
    public void run(Call call) throws IOException {
      call.show(call.management().sessions());
    }
  }

  @Command(description = "Cancel the statement that a session is running.")
  static final class Cancel extends ShellCommand {
    @Parameters(
        paramLabel = "SESSION",
        description = "A name in this shell, or any id from session:list.")
    String session = "";

    @Override
    public void run(Call call) {
      String id =
          call.sessions().find(session).map(own -> Integer.toString(own.id())).orElse(session);
      actOn(id, call.management()::cancel);
    }
  }

  @Command(description = "Close a session, which rolls it back and ends its listening.")
  static final class Close extends ShellCommand {
    @Parameters(
        arity = "0..1",
        paramLabel = "SESSION",
        description =
            "A name in this shell, or any id from session:list. By default, the one in use.")
    @Nullable
    String session;

    @Override
    public void run(Call call) {
      ShellSessions sessions = call.sessions();
      String named = session == null ? sessions.current().name() : session;
      sessions
          .find(named)
          .ifPresentOrElse(sessions::close, () -> actOn(named, call.management()::disconnect));
    }
  }
}
