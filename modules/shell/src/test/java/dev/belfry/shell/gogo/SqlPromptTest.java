package dev.belfry.shell.gogo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Belfry;
import dev.belfry.shell.command.Host;
import dev.belfry.shell.output.Format;
import java.io.ByteArrayOutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.apache.felix.gogo.runtime.CommandProcessorImpl;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.impl.ExternalTerminal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The prompt of {@code belfry sql}, on a terminal whose keys are scripted. */
class SqlPromptTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "SELECT 1;",
        "SELECT ';'; -- it's done",
        "SELECT $a$'$a$, $1;",
        "SELECT E'\\'';",
        "\\q"
      })
  void runsAWholeStatement(String text) {
    assertThat(SqlPrompt.isWhole(text)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 1",
        "SELECT 1; SELECT",
        "SELECT ';",
        "SELECT \";",
        "DO $$ a;",
        "SELECT (1;",
        "SELECT 1 -- ;",
        "SELECT 1; /* ;"
      })
  void waitsForTheRest(String text) {
    assertThat(SqlPrompt.isWhole(text)).isFalse();
  }

  @Test
  void takesSeveralLinesCompletesNamesAndShowsNotifications(@TempDir Path folder) throws Exception {
    List<List<String>> keysAndAnswers = List.of(
        List.of("", "Ctrl-D"),
        List.of("CREATE TABLE invoices (amount text);", "CREATE TABLE\r?\n"),
        List.of("INSERT INTO invo\t\nVALUES ('$1' || 'x');", "INSERT 0 1"),
        List.of("SELECT * FROM invoices WHERE amo\t <> '';", "\\$1x"),
        List.of("LISTEN news; NOTIFY news, 'ding';", "news +\\d+ +ding"));
    ByteArrayOutputStream screen = new ByteArrayOutputStream();
    CommandProcessorImpl processor = new CommandProcessorImpl();
    PipedOutputStream keyboard = new PipedOutputStream();
    try (Belfry belfry = Belfry.open(folder);
        Terminal terminal =
            new ExternalTerminal("test", "ansi", new PipedInputStream(keyboard), screen, UTF_8)) {
      Host host = () -> belfry;
      processor.addCommand("belfry", new GogoCommand("belfry:sql", host), "sql");
      processor.addCommand("notify", new GogoCommand("notify:poll", host), "poll");
      terminal.setSize(new Size(120, 40));
      ShellRequest request = new ShellRequest(null, null, folder, Format.TABLE, true);
      CompletableFuture<Ending> ending = CompletableFuture.supplyAsync(() ->
          new ShellRunner(processor, host, folder).interactive(request, terminal, shell -> {}));
      for (List<String> step : keysAndAnswers) {
        keyboard.write((step.get(0).isEmpty() ? "" : step.get(0) + "\n").getBytes(UTF_8));
        keyboard.flush();
        Pattern answered = Pattern.compile("(?s)" + step.get(1) + ".*sql> ");
        for (int tries = 0;
            tries < 3000 && !answered.matcher(screen.toString(UTF_8)).find();
            tries++) {
          Thread.sleep(10);
        }
        assertThat(screen.toString(UTF_8)).containsPattern(answered);
      }
      keyboard.write("\\q\n".getBytes(UTF_8));
      keyboard.flush();
      assertThat(ending.get().status()).isZero();
    } finally {
      processor.stop();
    }
  }
}
