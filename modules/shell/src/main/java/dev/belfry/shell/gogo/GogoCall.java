package dev.belfry.shell.gogo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.api.Report;
import dev.belfry.shell.command.Call;
import dev.belfry.shell.command.Host;
import dev.belfry.shell.command.ShellSessions;
import dev.belfry.shell.output.Format;
import dev.belfry.shell.output.ProgressBar;
import dev.belfry.shell.output.RowSink;
import dev.belfry.shell.text.ShellFailure;
import dev.belfry.shell.text.Values;
import java.io.BufferedWriter;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.felix.gogo.jline.Shell;
import org.apache.felix.gogo.runtime.Parser.Statement;
import org.apache.felix.gogo.runtime.Token;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Process;
import org.jspecify.annotations.Nullable;

/** A call in Gogo. A result is printed, unless an assignment or parentheses ask for its value. */
final class GogoCall implements Call, Closeable {
  /** The most rows that a variable takes, since they are all held in memory. */
  private static final int MAX_CAPTURED_ROWS = 100_000;

  /** Nobody reads the output any more. */
  static final class ReaderGone extends IOException {
    private static final long serialVersionUID = 1;
  }

  private final CommandSession session;
  private final ShellState state;
  private final Process process = Process.Utils.current();
  private final Format format;
  private final boolean captured;
  private final boolean redirected;
  private final Writer out;
  private @Nullable Object value;

  GogoCall(CommandSession session, ShellState state, @Nullable Format asked) {
    this.session = session;
    this.state = state;
    format = asked == null ? state.format : asked;
    Statement alone = process.job().command() instanceof Statement statement ? statement : null;
    redirected = alone != null && !alone.redirections().isEmpty();
    boolean assigned = alone != null
        && alone.tokens().size() > 2
        && Token.eq("=", alone.tokens().get(1));
    captured = asked == null && (assigned || (alone != null && !redirected && !process.isTty(1)));
    out = new BufferedWriter(new OutputStreamWriter(new Checked(process.out()), UTF_8));
  }

  /** What Gogo gets back. */
  @Nullable
  Object value() {
    return value;
  }

  @Override
  public Host host() {
    return state.host;
  }

  @Override
  public ShellSessions sessions() {
    return state.sessions;
  }

  @Override
  public InputStream in() {
    return process.in();
  }

  @Override
  public Writer out() {
    return out;
  }

  @Override
  public Path path(String name) {
    return session.currentDir().resolve(name);
  }

  @Override
  public RowSink rows(List<String> columns) {
    return captured ? capture(columns) : format.open(columns, out);
  }

  @Override
  public void values(List<String> columns, List<? extends @Nullable Object> row)
      throws IOException {
    if (captured && row.size() == 1) {
      value = row.get(0);
      return;
    }
    try (RowSink sink = rows(columns)) {
      sink.add(row);
    }
  }

  @Override
  public void showUpright(Report report) throws IOException {
    if (captured || format != Format.TABLE || report.rows().size() != 1) {
      show(report);
      return;
    }
    Report.Builder upright = Report.builder("name", "value");
    report.columns().forEach(column -> upright.row(column, report.get(0, column)));
    show(upright.build());
  }

  @Override
  public void say(String line) throws IOException {
    if (format == Format.TABLE && !captured) {
      out.append(Values.escape(line)).append('\n').flush();
    } else {
      process.err().println(Values.escape(line));
    }
  }

  @Override
  public void aside(String line) throws IOException {
    if (format == Format.TABLE && !captured && process.isTty(1)) {
      say(line);
    }
  }

  @Override
  public ProgressBar progress() {
    return new ProgressBar(state.watched && process.isTty(2) ? process.err() : null);
  }

  @Override
  public void execute(String line) {
    try {
      session.execute(line);
    } catch (Exception e) {
      throw new ShellFailure(Failures.describe(e, session), e);
    }
  }

  @Override
  public void endShellThen(Runnable lastAct) {
    if (state.interpreted) {
      state.lastAct = lastAct;
    } else {
      lastAct.run();
    }
  }

  @Override
  public Collection<String> commandNames() {
    return Shell.getCommands(session);
  }

  @Override
  public void close() throws IOException {
    out.flush();
  }

  private RowSink capture(List<String> columns) {
    List<Map<String, @Nullable Object>> rows = new ArrayList<>();
    value = value == null ? rows : value;
    return new RowSink() {
      @Override
      public void add(List<? extends @Nullable Object> row) {
        if (rows.size() == MAX_CAPTURED_ROWS) {
          throw new ShellFailure("a variable takes at most %s. Give --limit."
              .formatted(Values.count(MAX_CAPTURED_ROWS, "row")));
        }
        Map<String, @Nullable Object> named = new LinkedHashMap<>();
        for (int i = 0; i < columns.size(); i++) {
          named.put(columns.get(i), row.get(i));
        }
        rows.add(named);
      }

      @Override
      public void flush() {}

      @Override
      public void close() {}
    };
  }

  /** Brings out the errors that a {@code PrintStream} keeps to itself. */
  private final class Checked extends OutputStream {
    private final PrintStream stream;

    Checked(PrintStream stream) {
      this.stream = stream;
    }

    @Override
    public void write(int b) throws IOException {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      stream.write(bytes, offset, length);
      if (stream.checkError()) {
        boolean piped = !redirected && !process.isTty(1);
        throw piped ? new ReaderGone() : new IOException("the output cannot be written");
      }
    }
  }
}
