package dev.belfry.shell.gogo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.shell.command.Commands;
import dev.belfry.shell.command.Host;
import dev.belfry.shell.output.Format;
import dev.belfry.shell.text.ShellFailure;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.felix.gogo.jline.Shell;
import org.apache.felix.gogo.runtime.Closure;
import org.apache.felix.gogo.runtime.CommandSessionImpl;
import org.apache.felix.gogo.runtime.Parser;
import org.apache.felix.gogo.runtime.Parser.Executable;
import org.apache.felix.gogo.runtime.Parser.Program;
import org.apache.felix.gogo.runtime.Parser.Statement;
import org.apache.felix.gogo.runtime.SyntaxError;
import org.apache.felix.gogo.runtime.Token;
import org.apache.felix.service.command.CommandProcessor;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Converter;
import org.apache.felix.service.command.Function;
import org.apache.felix.service.command.Job;
import org.jspecify.annotations.Nullable;

/** One shell. It runs text statement by statement, and stops at the first that fails in any way. */
public final class Interpreter implements AutoCloseable {
  private static final int UNWIND_SECONDS = 10;

  /** The streams of a shell, and whether a terminal shows them. */
  public record Streams(InputStream in, OutputStream out, OutputStream err, boolean terminal) {}

  final ShellState state;
  private final CommandProcessor processor;
  private final Streams streams;
  private final PrintStream out;
  private final PrintStream err;
  private volatile CommandSession session;

  /** Whether an early stage of a pipe has thrown. Gogo has then printed the message. */
  private volatile boolean pipeFailed;

  /** Whether the last job to end at the top level left an exit status. */
  private volatile boolean errorStatus;

  private volatile boolean interrupted;
  private volatile @Nullable Integer exitStatus;

  /** A shell in a current directory. Closing it leaves the streams open. */
  public Interpreter(
      CommandProcessor processor, Host host, Streams streams, Path directory, Format format) {
    this.processor = processor;
    this.streams = streams;
    state = new ShellState(host, format, streams.terminal());
    out = new PrintStream(streams.out(), true, UTF_8);
    err = new PrintStream(streams.err(), true, UTF_8);
    session = newSession();
    session.currentDir(directory);
    session.put(Shell.VAR_SCOPE, "belfry:gogo:felix:*");
    session.put(Shell.VAR_PROCESSOR, processor);
    session.put("exit", (Function) (caller, arguments) -> exit(arguments));
    state.keepIn(session);
    state.interpreted = true;
    session.put("set", session.get("gogo:set")); // which belfry:set would hide
    for (String name : Commands.replaced()) {
      GogoCommand command = new GogoCommand(name, host);
      session.put(name, command);
      session.put(name.substring(name.indexOf(':') + 1), command);
    }
  }

  /**
   * Runs commands and returns the exit status. A failure is printed as one line, which begins with
   * its place if the commands are a script with a name.
   */
  public int run(String commands, @Nullable String script) {
    int line = 0;
    try {
      Parser parser = new Parser(commands);
      Program program = parser.program();
      for (Statement statement : parser.statements()) {
        line = statement.line();
        SyntaxGuard.checkSyntax(statement);
      }
      List<Executable> parts = program.tokens();
      for (int from = 0, to; from < parts.size() && exitStatus == null; from = to) {
        to = endOfChain(parts, from);
        line = parts.get(from).line();
        if (!runChain(new Program(program, parts.subList(from, to)))) {
          state.lastAct = null;
          return 1;
        }
        if (state.lastAct != null) {
          endForLastAct(to == parts.size());
        }
      }
      return exitStatus == null ? 0 : exitStatus;
    } catch (Exception e) {
      state.lastAct = null;
      if (interrupted) {
        recoverFromInterrupt();
        err.println("cancelled");
        return 1;
      }
      if (exitStatus != null) {
        return exitStatus;
      }
      if (e instanceof Skipped) {
        return 1;
      }
      line = e instanceof SyntaxError syntax ? syntax.line() : line;
      err.println(
          (script == null ? "" : script + ":" + (line + 1) + ": ") + Failures.describe(e, session));
      if (Boolean.getBoolean("belfry.debug")) {
        e.printStackTrace(err);
      }
      return 1;
    }
  }

  /** Runs SQL as {@code belfry:sql} does. Gogo sees only a variable, and so changes nothing. */
  int runSql(String text) {
    session.put("SQL", text);
    return run("belfry:sql -- $SQL", null);
  }

  /** Half of a script such as "stop it; start it" would do harm, so none of that half is done. */
  private void endForLastAct(boolean isLastCommand) {
    if (!isLastCommand) {
      throw new ShellFailure(
          "this would end the shell itself, so it must be the last command. See also belfry:restart.");
    }
    err.println("This shell ends with the bundles that it runs on.");
    exitStatus = 0;
  }

  /** Cancels the running command. Any thread may call it. */
  public void interrupt() {
    Job job = session.foregroundJob();
    if (job != null) {
      interrupted = true;
      job.interrupt();
    }
  }

  /** Cancels the running command and those after it, because the user has gone. */
  public void abandon() {
    exitStatus = 1;
    interrupt();
  }

  /** Whether {@code exit} has been run. */
  boolean hasExited() {
    return exitStatus != null;
  }

  CommandSession session() {
    return session;
  }

  @Override
  public void close() {
    if (state.sessions.hasTransaction()) {
      err.println("The open transaction was rolled back.");
    }
    session.close();
    state.sessions.close();
  }

  /** Statements and operators alternate. A chain goes on over {@code &&} and {@code ||}. */
  private static int endOfChain(List<Executable> parts, int from) {
    int operator = from + 1;
    while (operator < parts.size() && parts.get(operator).toString().matches("&&|\\|\\|")) {
      operator += 2;
    }
    return Math.min(parts.size(), operator + 1);
  }

  private boolean runChain(Program chain) throws Exception {
    Executable first = chain.tokens().get(0);
    SyntaxGuard.checkVariables(first, session);
    pipeFailed = false;
    errorStatus = false;
    Object result = session.execute(chain);
    if (interrupted) {
      throw new InterruptedException();
    }
    boolean assignment = first instanceof Statement statement
        && statement.tokens().size() > 1
        && Token.eq("=", statement.tokens().get(1));
    if (result != null && !assignment) {
      String text = session.format(result, Converter.INSPECT).toString().stripTrailing();
      if (!text.isEmpty()
          && !(result instanceof List<?> list && list.stream().allMatch(item -> item == null))) {
        out.println(text);
      }
    }
    return !pipeFailed && !errorStatus;
  }

  private CommandSession newSession() {
    CommandSession created = processor.createSession(
        new FilterInputStream(streams.in()) {
          @Override
          public void close() {}
        },
        new KeptOpen(streams.out()),
        new KeptOpen(streams.err()));
    created.setJobListener((job, before, now) -> {
      if (now == Job.Status.Done && before == Job.Status.Foreground) {
        pipeFailed |= created.get(Closure.PIPE_EXCEPTION) != null;
        errorStatus = job.parent() == null && Failures.hasErrorStatus(job);
      } else if (before == Job.Status.Created && pipeFailed && job.parent() != null) {
        throw new Skipped();
      }
    });
    return created;
  }

  /**
   * Waits for the commands to unwind. An interrupt in the middle of a write closes the session's
   * channels for good, so the shell then moves to a new session.
   */
  private void recoverFromInterrupt() {
    try {
      state.running.awaitAdvanceInterruptibly(
          state.running.arrive(), UNWIND_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (TimeoutException e) {
      err.println("The command is still stopping.");
    }
    state.running = new Phaser(1);
    CommandSession old = session;
    CommandSession fresh = newSession();
    ((CommandSessionImpl) old).getVariables().forEach(fresh::put);
    fresh.currentDir(old.currentDir());
    session = fresh;
    interrupted = false;
    old.close();
  }

  private Object exit(List<Object> arguments) {
    exitStatus = arguments.isEmpty() ? 0 : Integer.parseInt(arguments.get(0).toString());
    throw new ShellFailure("exit");
  }

  /** Stops a closure after one of its pipes has failed and Gogo has printed why. */
  private static final class Skipped extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /** Survives Gogo's closing it, and reports the errors of a {@code PrintStream}. */
  private static final class KeptOpen extends OutputStream {
    private final OutputStream out;

    KeptOpen(OutputStream out) {
      this.out = out;
    }

    @Override
    public void write(int b) throws IOException {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      out.write(bytes, offset, length);
      out.flush();
      if (out instanceof PrintStream stream && stream.checkError()) {
        throw new IOException("the output cannot be written");
      }
    }
  }
}
