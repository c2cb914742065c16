package dev.belfry.shell.command;

import dev.belfry.api.Belfry;
import dev.belfry.shell.text.ShellFailure;
import dev.belfry.shell.text.Suggestions;
import dev.belfry.sql.session.SqlSession;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One shell's named sessions. The stages of a pipe share it, so it is thread-safe. */
public final class ShellSessions implements AutoCloseable {
  private static final String FIRST_SESSION = "main";
  private static final String FIRST_DATABASE = "belfry";

  private final Host host;
  private final Map<String, ShellSession> sessions = new LinkedHashMap<>();
  private String current = FIRST_SESSION;
  private @Nullable Belfry engine;

  /** Opens nothing until a command needs it. */
  public ShellSessions(Host host) {
    this.host = host;
  }

  /** The session that commands run in. */
  public synchronized ShellSession current() {
    followEngine();
    ShellSession session = sessions.get(current);
    if (session != null && session.isClosed()) { // as a change of leader closes it
      sessions.remove(current);
      var unused = open(current, session.database().name());
      throw new ShellFailure(
          ("session \"%s\" has been closed, and its transaction, locks and channels with it."
                  + " A new one is open, so try again.")
              .formatted(current));
    }
    return session == null ? open(current, FIRST_DATABASE) : session;
  }

  /** What a prompt shows: the session unless it is the first, and a star in a transaction. */
  public synchronized String describe() {
    ShellSession session = sessions.get(current);
    return (current.equals(FIRST_SESSION) ? "" : ":" + current)
        + (session != null && session.inTransaction() ? "*" : "");
  }

  /** The names of the open sessions, and of the first. */
  public synchronized List<String> names() {
    Map<String, @Nullable ShellSession> all = new LinkedHashMap<>(sessions);
    all.putIfAbsent(FIRST_SESSION, null);
    return List.copyOf(all.keySet());
  }

  /** Whether closing would roll something back. */
  public synchronized boolean hasTransaction() {
    return sessions.values().stream().anyMatch(ShellSession::inTransaction);
  }

  synchronized ShellSession open(String name, String database) {
    Belfry belfry = followEngine();
    if (sessions.containsKey(name)) {
      throw new ShellFailure(
          "session \"%s\" is already open. Go to it with session:use.".formatted(name));
    }
    ShellSession session = new ShellSession(name, SqlSession.open(belfry, database));
    sessions.put(name, session);
    current = name;
    return session;
  }

  synchronized void use(String name) {
    followEngine();
    if (!names().contains(name)) {
      throw new ShellFailure("this shell has no session \"%s\".%s"
          .formatted(name, Suggestions.nearest(name, names())));
    }
    current = name;
  }

  /** This shell's session of a name or an id. */
  synchronized Optional<ShellSession> find(String nameOrId) {
    return Optional.ofNullable(sessions.get(nameOrId))
        .or(() -> sessions.values().stream()
            .filter(session -> Integer.toString(session.id()).equals(nameOrId))
            .findAny());
  }

  synchronized void close(ShellSession session) {
    sessions.remove(session.name());
    if (current.equals(session.name())) {
      current = FIRST_SESSION;
    }
    session.close();
  }

  /** Rolls back and closes every session. */
  @Override
  public synchronized void close() {
    List.copyOf(sessions.values()).forEach(this::close);
  }

  /**
   * Sessions end with their engine. A lost transaction fails one command, so that it is noticed.
   */
  @SuppressWarnings("ReferenceEquality")
  private Belfry followEngine() {
    Belfry now = host.belfry();
    if (now != engine) {
      boolean lost = hasTransaction();
      close();
      engine = now;
      if (lost) {
        throw new ShellFailure("the engine was restarted, so the open transaction was rolled back");
      }
    }
    return now;
  }
}
