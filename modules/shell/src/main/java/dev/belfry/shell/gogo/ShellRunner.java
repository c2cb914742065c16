package dev.belfry.shell.gogo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.shell.command.Host;
import dev.belfry.shell.gogo.Interpreter.Streams;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.apache.felix.service.command.CommandProcessor;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/**
 * Runs requests to one data directory. Each method tells {@code started} of its shell, to cancel.
 */
public record ShellRunner(CommandProcessor processor, Host host, Path data) {
  /** Runs the request's commands, or else those of the input. */
  public Ending batch(ShellRequest request, Streams streams, Consumer<Interpreter> started)
      throws IOException {
    String commands = request.commands();
    Streams own = commands != null || request.sql()
        ? streams
        : new Streams(
            InputStream.nullInputStream(), streams.out(), streams.err(), streams.terminal());
    try (Interpreter shell =
        new Interpreter(processor, host, own, request.directory(), request.format())) {
      started.accept(shell);
      int status;
      if (request.sql()) {
        status = commands == null ? shell.run("belfry:sql", null) : shell.runSql(commands);
      } else {
        status = commands == null
            ? Prompt.follow(shell, streams.in())
            : shell.run(commands, request.script());
      }
      return new Ending(status, shell.state.lastAct);
    }
  }

  /** Runs a prompt. */
  public Ending interactive(
      ShellRequest request, Terminal terminal, Consumer<Interpreter> started) {
    Streams streams = new Streams(terminal.input(), terminal.output(), terminal.output(), true);
    try (Interpreter shell =
        new Interpreter(processor, host, streams, request.directory(), request.format())) {
      started.accept(shell);
      int status = request.sql()
          ? SqlPrompt.converse(shell, terminal, data.resolve("belfry.sql_history"))
          : Prompt.converse(shell, terminal, data.resolve("belfry.history"));
      return new Ending(status, shell.state.lastAct);
    }
  }

  /** This process's terminal. */
  public static Terminal systemTerminal() throws IOException {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    // JLine looks for its drivers there, and without one it cannot edit a line.
    thread.setContextClassLoader(Terminal.class.getClassLoader());
    try {
      return TerminalBuilder.builder().system(true).encoding(UTF_8).build();
    } finally {
      thread.setContextClassLoader(before);
    }
  }
}
