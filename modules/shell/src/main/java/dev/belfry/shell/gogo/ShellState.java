package dev.belfry.shell.gogo;

import dev.belfry.shell.command.Host;
import dev.belfry.shell.command.ShellSessions;
import dev.belfry.shell.output.Format;
import java.util.concurrent.Phaser;
import org.apache.felix.service.command.CommandSession;
import org.jspecify.annotations.Nullable;

/** What the commands keep in a Gogo session. */
final class ShellState {
  private static final String VARIABLE = ".belfry";

  final Host host;
  final ShellSessions sessions;
  final Format format;

  /** Whether a person is watching, who would like progress bars. */
  final boolean watched;

  /** Has a party for each running command, because Gogo does not wait for an interrupted one. */
  volatile Phaser running = new Phaser(1);

  /** Whether an {@link Interpreter} runs this shell, and not another container's own code. */
  volatile boolean interpreted;

  /** What a command has left to be done once the shell has ended. */
  volatile @Nullable Runnable lastAct;

  ShellState(Host host, Format format, boolean watched) {
    this.host = host;
    this.sessions = new ShellSessions(host);
    this.format = format;
    this.watched = watched;
  }

  /** A session's state, which is new in the shell of another container. */
  static synchronized ShellState of(CommandSession session, Host host) {
    if (session.get(VARIABLE) instanceof ShellState state) {
      return state;
    }
    ShellState state = new ShellState(host, Format.TABLE, false);
    state.keepIn(session);
    return state;
  }

  static boolean isWatched(CommandSession session) {
    return session.get(VARIABLE) instanceof ShellState state && state.watched;
  }

  void keepIn(CommandSession session) {
    session.put(VARIABLE, this);
  }
}
