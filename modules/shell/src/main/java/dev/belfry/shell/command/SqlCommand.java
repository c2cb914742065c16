package dev.belfry.shell.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.api.BelfryException;
import dev.belfry.shell.output.RowSink;
import dev.belfry.shell.text.ShellFailure;
import dev.belfry.sql.session.Result;
import dev.belfry.sql.session.ResultColumn;
import dev.belfry.sql.spi.type.Types;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code belfry:sql}. */
@Command(description = "Run SQL statements in the current session.")
final class SqlCommand extends ShellCommand {
  private static final int MAX_SCRIPT_BYTES = 64 << 20;
  private static final int COPY_BUFFER_BYTES = 64 << 10;

  @Parameters(
      arity = "0..1",
      paramLabel = "TEXT",
      description = "The statements, in quotes. Without it or --file they are standard input.")
  @Nullable
  String text;

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "Read them from a UTF-8 file, untouched by the shell's quoting.")
  @Nullable
  String file;

  @Override
  public void run(Call call) throws IOException {
    String script = script(call);
    try {
      call.sessions().current().sql(script, result -> show(result, call));
      SessionCommands.sayWarnings(call, call.sessions().current());
    } catch (UncheckedIOException e) {
      throw e.getCause();
    } catch (BelfryException e) {
      throw e.position().isEmpty() ? e : withLine(e, script);
    }
  }

  private String script(Call call) throws IOException {
    if (text != null && file != null) {
      throw new ShellFailure("give either TEXT or --file, not both");
    }
    if (file == null) {
      return text == null ? read(call.in()) : text;
    }
    try (InputStream in = Files.newInputStream(call.path(file))) {
      return read(in);
    }
  }

  private static String read(InputStream in) throws IOException {
    byte[] bytes = in.readNBytes(MAX_SCRIPT_BYTES + 1);
    if (bytes.length > MAX_SCRIPT_BYTES) {
      throw new ShellFailure("a script has at most " + MAX_SCRIPT_BYTES + " bytes");
    }
    String script = (String) Types.TEXT.decode(bytes, 0, bytes.length);
    return script.startsWith("\uFEFF") ? script.substring(1) : script;
  }

  private void show(Result result, Call call) {
    try {
      if (result.isCopyIn()) {
        copyIn(result, call);
      } else if (result.isCopyOut()) {
        copyOut(result, call);
      } else if (result.returnsRows()) {
        showRows(result, call);
      } else {
        call.say(result.tag());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void showRows(Result result, Call call) throws IOException {
    boolean more = result.next(); // first, so that a failure prints no empty table
    try (RowSink sink =
        call.rows(result.columns().stream().map(ResultColumn::name).toList())) {
      for (; more; more = result.next()) {
        List<@Nullable Object> row = new ArrayList<>();
        for (int i = 0; i < result.columns().size(); i++) {
          Object value = result.get(i);
          boolean isPlain = value instanceof Number || value instanceof Boolean;
          row.add(isPlain ? result.javaValue(i) : result.text(i));
        }
        sink.add(row);
      }
    }
  }

  private void copyIn(Result result, Call call) throws IOException {
    if (text == null && file == null) {
      throw new ShellFailure("COPY reads standard input, so give its statement as TEXT or --file");
    }
    byte[] buffer = new byte[COPY_BUFFER_BYTES];
    for (int count = call.in().read(buffer); count >= 0; count = call.in().read(buffer)) {
      result.write(buffer, 0, count);
    }
    result.finishCopy();
    call.say(result.tag());
  }

  private static void copyOut(Result result, Call call) throws IOException {
    if (result.isCopyBinary()) {
      throw new ShellFailure("the shell prints text, so COPY TO cannot be binary here");
    }
    for (byte[] piece = result.nextCopyData(); piece != null; piece = result.nextCopyData()) {
      call.out().write(new String(piece, UTF_8));
    }
  }

  private static BelfryException withLine(BelfryException failure, String script) {
    String before =
        script.substring(0, script.offsetByCodePoints(0, failure.position().getAsInt() - 1));
    long line = before.chars().filter(c -> c == '\n').count() + 1;
    int column = before.codePointCount(before.lastIndexOf('\n') + 1, before.length()) + 1;
    return new BelfryException(
        failure.code(),
        "line %d, column %d: %s".formatted(line, column, failure.getMessage()),
        failure);
  }
}
