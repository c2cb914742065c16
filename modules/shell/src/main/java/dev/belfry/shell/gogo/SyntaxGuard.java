package dev.belfry.shell.gogo;

import dev.belfry.shell.command.Commands;
import dev.belfry.shell.text.ShellFailure;
import dev.belfry.shell.text.Values;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.felix.gogo.runtime.Parser.Executable;
import org.apache.felix.gogo.runtime.Parser.Pipeline;
import org.apache.felix.gogo.runtime.Parser.Statement;
import org.apache.felix.gogo.runtime.Token;
import org.apache.felix.service.command.CommandSession;

/** Refuses lines that Gogo would quietly turn into something that was not meant. */
final class SyntaxGuard {
  /** Passes over escapes and single quotes, to find the variables that Gogo would expand. */
  private static final Pattern VARIABLE = Pattern.compile("\\\\.|'[^']*+'|\\$(\\w++)");

  private SyntaxGuard() {}

  /** Checks how a statement is written, before anything runs. */
  static void checkSyntax(Statement statement) {
    if (!isOurs(statement)) {
      return;
    }
    List<Token> redirections = statement.redirections();
    for (int i = 0; i + 1 < redirections.size(); i++) {
      Token arrow = redirections.get(i);
      String target = redirections.get(i + 1).toString();
      boolean glued = statement.tokens().stream()
          .anyMatch(word -> word.start() + word.length() == arrow.start());
      if (arrow.toString().matches("[<>]") && (glued || target.matches("=.*|[-\\d.:]+"))) {
        throw new ShellFailure(
            "an unquoted %s redirects to or from a file. Write COLUMN:%s=VALUE, or put the text in single quotes."
                .formatted(
                    arrow,
                    (Token.eq(">", arrow) ? "g" : "l") + (target.startsWith("=") ? "e" : "t")));
      }
    }
    for (Token token : statement.tokens()) {
      String word = token.toString();
      if (word.equals("*") || word.matches("(?s)([\\w:]+=)?\\{.*\".*")) {
        throw new ShellFailure(
            "the shell would rewrite " + Values.escape(word) + ". Put it in single quotes.");
      }
    }
  }

  /** Checks a statement or pipe that is about to run for variables that would vanish. */
  static void checkVariables(Executable executable, CommandSession session) {
    if (executable instanceof Pipeline pipeline) {
      pipeline.tokens().forEach(stage -> checkVariables(stage, session));
    } else if (executable instanceof Statement statement && isOurs(statement)) {
      for (Token word : statement.tokens()) {
        Matcher variable = VARIABLE.matcher(word);
        while (!(word instanceof Executable) && variable.find()) {
          String name = variable.group(1);
          if (name != null && session.get(name) == null) {
            throw new ShellFailure(
                "$%s is not set. For a dollar sign, write \\$ or use single quotes."
                    .formatted(name));
          }
        }
      }
    }
  }

  private static boolean isOurs(Statement statement) {
    List<Token> words = statement.tokens();
    int first = words.size() > 2 && Token.eq("=", words.get(1)) ? 2 : 0;
    if (words.isEmpty()) {
      return false;
    }
    String command = words.get(first).toString();
    return Commands.names().stream()
        .anyMatch(name -> name.equals(command) || name.endsWith(":" + command));
  }
}
