package dev.belfry.shell.gogo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.shell.files.PrivateFiles;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.felix.gogo.jline.Shell;
import org.apache.felix.gogo.runtime.EOFError;
import org.apache.felix.gogo.runtime.Parser;
import org.apache.felix.gogo.runtime.SyntaxError;
import org.jline.reader.Completer;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Terminal;

/** Reads commands as they are typed or piped in. */
final class Prompt {
  private Prompt() {}

  /** Runs until Ctrl-D or {@code exit}. */
  static int converse(Interpreter shell, Terminal terminal, Path history) {
    LineReader reader = reader(terminal, Prompt::parse, new Completion(shell), history);
    shell.session().put(Shell.VAR_TERMINAL, terminal);
    shell.session().put(Shell.VAR_READER, reader);
    terminal.handle(Terminal.Signal.INT, signal -> shell.interrupt());
    terminal
        .writer()
        .println("Belfry. Type help for the commands, Tab to complete, and Ctrl-D to leave.");
    while (true) {
      try {
        int status =
            shell.run(reader.readLine("belfry" + shell.state.sessions.describe() + "> "), null);
        if (shell.hasExited()) {
          return status;
        }
      } catch (UserInterruptException lineDiscarded) {
        terminal.flush();
      } catch (EndOfFileException e) {
        return 0;
      }
    }
  }

  static LineReader reader(
      Terminal terminal, org.jline.reader.Parser parser, Completer completer, Path history) {
    LineReader reader = LineReaderBuilder.builder()
        .terminal(terminal)
        .parser(parser)
        .completer(completer)
        .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P > ")
        .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
        .build();
    if (createPrivately(history)) {
      reader.setVariable(LineReader.HISTORY_FILE, history);
    }
    return reader;
  }

  /** Runs each command of a stream once it is complete, and stops at the first that fails. */
  static int follow(Interpreter shell, InputStream in) throws IOException {
    BufferedReader lines = new BufferedReader(new InputStreamReader(in, UTF_8));
    StringBuilder pending = new StringBuilder();
    for (String line; (line = lines.readLine()) != null; ) {
      if (!isUnfinished(pending.append(line).append('\n').toString())) {
        int status = shell.run(pending.toString(), null);
        if (status != 0 || shell.hasExited()) {
          return status;
        }
        pending.setLength(0);
      }
    }
    return shell.run(pending.toString(), null);
  }

  private static boolean isUnfinished(String text) {
    try {
      new Parser(text).program();
      return text.endsWith("\\\n");
    } catch (SyntaxError e) {
      return e instanceof EOFError;
    }
  }

  /** Accepts a line with a syntax error, which JLine would otherwise drop without a word. */
  private static ParsedLine parse(
      String line, int cursor, org.jline.reader.Parser.ParseContext context) {
    try {
      return new org.apache.felix.gogo.jline.Parser().parse(line, cursor, context);
    } catch (org.jline.reader.EOFError unfinished) {
      throw unfinished;
    } catch (org.jline.reader.SyntaxError | IndexOutOfBoundsException e) {
      return new DefaultParser().parse(line, cursor, org.jline.reader.Parser.ParseContext.COMPLETE);
    }
  }

  /** Commands may hold private values. False if the history cannot be kept. */
  private static boolean createPrivately(Path file) {
    try {
      if (Files.notExists(file)) {
        PrivateFiles.create(file);
      }
      return true;
    } catch (IOException e) {
      return false;
    }
  }
}
