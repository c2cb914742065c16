package dev.belfry.shell.gogo;

import dev.belfry.shell.command.Host;
import dev.belfry.shell.command.ShellSessions;
import dev.belfry.shell.output.Format;
import java.util.concurrent.Phaser;
import org.apache.felix.service.command.CommandSession;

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

  void keepIn(CommandSession session) {
    session.put(VARIABLE, this);
  }
}
