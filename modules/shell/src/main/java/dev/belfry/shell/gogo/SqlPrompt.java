package dev.belfry.shell.gogo;

import dev.belfry.api.BelfryException;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Table;
import dev.belfry.shell.text.ShellFailure;
import dev.belfry.shell.text.Values;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jline.reader.Candidate;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Terminal;

/** Reads SQL as it is typed, up to each semicolon, and passes it on untouched by Gogo's quoting. */
final class SqlPrompt {
  /** What can hide a semicolon. Each also matches to the end of the text, if it is unfinished. */
  private static final Pattern QUOTED = Pattern.compile(
      "(?s)--[^\n]*+|(?<![\\w$])[eE]'(?:[^'\\\\]++|\\\\.|'')*+(?:'|\\z)|'[^']*+(?:'|\\z)"
          + "|\"[^\"]*+(?:\"|\\z)|/\\*.*?(?:\\*/|\\z)"
          + "|(?<![\\w$])(\\$(?:[\\p{L}_][\\p{L}\\d_]*+)?\\$).*?(?:\\1|\\z)");

  private static final Pattern LEAVE = Pattern.compile("(?i)\\s*(\\\\q|exit|quit);?\\s*");

  private static final List<String> KEYWORDS = List.of(("ALTER ANALYZE BEGIN BETWEEN BY CHANNEL"
          + " COMMIT CONFLICT COPY CREATE DATABASE DEFAULT DELETE DESC DISTINCT DROP EXISTS EXPLAIN"
          + " FROM GROUP HAVING INDEX INSERT INTO JOIN KEY LIKE LIMIT LISTEN NOTIFY NULL OFFSET"
          + " ORDER PRIMARY RESET RETURNING ROLLBACK SAVEPOINT SELECT SET SHOW SYSTEM TABLE"
          + " TRUNCATE UNIQUE UNLISTEN UPDATE VALUES WHERE")
      .split(" "));

  private SqlPrompt() {}

  /** Runs until Ctrl-D or {@code \q}. */
  static int converse(Interpreter shell, Terminal terminal, Path history) {
    DefaultParser words = new DefaultParser() {
      @Override
      public boolean isDelimiterChar(CharSequence line, int at) {
        return !Character.isLetterOrDigit(line.charAt(at)) && line.charAt(at) != '_';
      }
    };
    words.quoteChars(new char[0]).escapeChars(null);
    LineReader reader = Prompt.reader(
        terminal,
        (line, cursor, context) -> {
          if (context == org.jline.reader.Parser.ParseContext.ACCEPT_LINE && !isWhole(line)) {
            throw new org.jline.reader.EOFError(-1, -1, "no semicolon", "");
          }
          return words.parse(line, cursor, context);
        },
        (unused, line, candidates) -> completions(shell, line.line(), line.word())
            .forEach(word -> candidates.add(new Candidate(word))),
        history);
    terminal.handle(Terminal.Signal.INT, signal -> shell.interrupt());
    terminal.writer().println("Belfry's SQL. End a statement with ; and leave with Ctrl-D.");
    while (true) {
      try {
        String text = reader.readLine("sql" + shell.state.sessions.describe() + "> ");
        if (LEAVE.matcher(text).matches()) {
          return 0;
        }
        if (!text.isBlank()) {
          shell.runSql(text);
          shell.run("notify:poll --quiet", null);
        }
      } catch (UserInterruptException lineDiscarded) {
        terminal.flush();
      } catch (EndOfFileException e) {
        return 0;
      }
    }
  }

  /** Whether the text ends with a semicolon outside all quotes, comments and parentheses. */
  static boolean isWhole(String text) {
    // The mark at the end is swallowed by whatever is unfinished.
    String bare = QUOTED
        .matcher(text + "\n\0")
        .replaceAll(found -> found.group().matches("(?s)(--|/\\*).*") ? " " : "x");
    long depth = bare.chars().map(c -> c == '(' ? 1 : c == ')' ? -1 : 0).sum();
    return LEAVE.matcher(text).matches() || (depth <= 0 && bare.matches("(?s)(.*;)?\\s*\0"));
  }

  /** Keywords in the case that is being typed, tables, and the columns of those in the text. */
  static Set<String> completions(Interpreter shell, String text, String typed) {
    boolean lower = typed.equals(typed.toLowerCase(Locale.ROOT));
    Set<String> words = new TreeSet<>();
    KEYWORDS.forEach(word -> words.add(lower ? word.toLowerCase(Locale.ROOT) : word));
    List<String> named = List.of(text.toLowerCase(Locale.ROOT).split("[^\\p{L}\\d_]+"));
    try {
      for (Table table : shell.state.sessions.current().read(ReadTransaction::tables)) {
        words.add(Values.escape(table.name()));
        if (named.contains(table.name())) {
          table.columns().forEach(column -> words.add(Values.escape(column.name())));
        }
      }
    } catch (BelfryException | ShellFailure | IOException onlyKeywords) {
      // Running the statement will say what is wrong.
    }
    return words;
  }
}
