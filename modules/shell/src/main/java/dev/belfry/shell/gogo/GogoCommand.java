package dev.belfry.shell.gogo;

import dev.belfry.api.BelfryException;
import dev.belfry.shell.command.Commands;
import dev.belfry.shell.command.Host;
import dev.belfry.shell.command.ShellCommand;
import dev.belfry.shell.text.ShellFailure;
import dev.belfry.shell.text.Values;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Phaser;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** One command as a Gogo function, which gets its words as they were typed: 007 stays 007. */
public final class GogoCommand implements Function {
  private final String name;
  private final Host host;

  /** The command of this full name. */
  public GogoCommand(String name, Host host) {
    this.name = name;
    this.host = host;
  }

  @Override
  public @Nullable Object execute(CommandSession session, List<Object> arguments) {
    ShellState state = ShellState.of(session, host);
    Phaser running = state.running;
    running.register();
    try {
      CommandLine parsed = Commands.parse(name, words(arguments));
      ShellCommand command = parsed.getCommand();
      try (GogoCall call = new GogoCall(session, state, command.format())) {
        if (parsed.isUsageHelpRequested()) {
          call.out().write(Commands.usage(name));
        } else {
          command.run(call);
        }
        return call.value();
      }
    } catch (IOException e) {
      return afterIo(e);
    } catch (UncheckedIOException e) {
      return afterIo(Objects.requireNonNull(e.getCause()));
    } catch (BelfryException | ShellFailure | InvalidPathException e) {
      throw failure(String.valueOf(e.getMessage()), e);
    } finally {
      running.arriveAndDeregister();
    }
  }

  /** A reader that has had enough, such as {@code head}, is no failure. */
  private @Nullable Object afterIo(IOException e) {
    if (e instanceof GogoCall.ReaderGone) {
      return null;
    }
    throw failure(ShellFailure.describe(e), e);
  }

  private ShellFailure failure(String problem, Exception cause) {
    return new ShellFailure(name + ": " + Values.escape(problem), cause);
  }

  private static List<String> words(Collection<?> arguments) {
    List<String> words = new ArrayList<>();
    for (Object argument : arguments) {
      if (argument == null) {
        throw new ShellFailure("argument " + (words.size() + 1) + " is a variable that is not set");
      } else if (argument instanceof Collection<?> list) {
        words.addAll(words(list));
      } else {
        words.add(Values.print(argument));
      }
    }
    return words;
  }
}
