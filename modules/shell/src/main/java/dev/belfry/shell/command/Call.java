package dev.belfry.shell.command;

import dev.belfry.api.Belfry;
import dev.belfry.api.Management;
import dev.belfry.api.Report;
import dev.belfry.shell.output.ProgressBar;
import dev.belfry.shell.output.RowSink;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run of a command: its streams, and the state of the shell that it was typed in. */
public interface Call {
  /** The container. */
  Host host();

  /** This shell's sessions. */
  ShellSessions sessions();

  /** Standard input. */
  InputStream in();

  /** Standard output. Writing fails once nobody reads it. */
  Writer out();

  /** A file name, seen from the shell's current directory. */
  Path path(String name);

  /** Starts a result, which is printed in the chosen format or becomes the command's value. */
  RowSink rows(List<String> columns);

  /** Like {@link #rows}, for a result of one row. A single value is captured as itself. */
  void values(List<String> columns, List<? extends @Nullable Object> row) throws IOException;

  /** Tells the user what happened, without getting into JSON, CSV or a captured value. */
  void say(String line) throws IOException;

  /** Says a line only to somebody who sees the result directly, and not down a pipe. */
  void aside(String line) throws IOException;

  /** A progress bar, if somebody is watching. */
  ProgressBar progress();

  /** Runs a line as if it had been typed. */
  void execute(String line);

  /** Ends this shell after the command, and then runs {@code lastAct}. */
  void endShellThen(Runnable lastAct);

  /** The full names of all the shell's commands, other bundles' too. */
  Collection<String> commandNames();

  /** The engine. */
  default Belfry belfry() {
    return host().belfry();
  }

  /** The engine's management. */
  default Management management() {
    return belfry().management();
  }

  /** Gives a report as the result. */
  default void show(Report report) throws IOException {
    try (RowSink sink = rows(report.columns())) {
      for (List<@Nullable Object> row : report.rows()) {
        sink.add(row);
      }
    }
  }

  /** Gives a report of one wide row as the result; as a table, it has a line per column. */
  void showUpright(Report report) throws IOException;
}
