package dev.belfry.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.api.Belfry;
import dev.belfry.api.Settings;
import dev.belfry.shell.command.Commands;
import dev.belfry.shell.command.Host;
import dev.belfry.shell.gogo.GogoCommand;
import dev.belfry.shell.gogo.Interpreter;
import dev.belfry.shell.output.Format;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.felix.gogo.jline.Posix;
import org.apache.felix.gogo.jline.Procedural;
import org.apache.felix.gogo.runtime.CommandProcessorImpl;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Real Gogo over a real engine, with a new database for each test. */
abstract class ShellFixture {
  static Belfry belfry;
  private static CommandProcessorImpl processor;
  private static int databases;

  private static final Host HOST = () -> belfry;

  @TempDir
  Path folder;

  final ByteArrayOutputStream out = new ByteArrayOutputStream();
  final ByteArrayOutputStream err = new ByteArrayOutputStream();
  Interpreter shell;
  String database;

  @BeforeAll
  static void openEngine(@TempDir Path data) {
    belfry = Belfry.open(data, Settings.defaults().with("belfry.synchronous_commit", "off"));
    processor = new CommandProcessorImpl();
    for (String name : Commands.names()) {
      int colon = name.indexOf(':');
      processor.addCommand(
          name.substring(0, colon), new GogoCommand(name, HOST), name.substring(colon + 1));
    }
    List.of("cat", "echo", "head")
        .forEach(name -> processor.addCommand("gogo", new Posix(processor), name));
    processor.addCommand("gogo", new Procedural(), "each");
  }

  @AfterAll
  static void closeEngine() {
    processor.stop();
    belfry.close();
  }

  @BeforeEach
  void openShell() {
    shell = new Interpreter(
        processor,
        HOST,
        new Interpreter.Streams(InputStream.nullInputStream(), out, err, false),
        folder,
        Format.TABLE);
    database = belfry.createDatabase("d" + databases++).name();
    run("session:open first --database " + database);
  }

  @AfterEach
  void closeShell() {
    shell.close();
  }

  /** The output of commands that succeed. */
  String run(String commands) {
    out.reset();
    err.reset();
    assertThat(shell.run(commands, null)).as(() -> err.toString(UTF_8)).isZero();
    return out.toString(UTF_8);
  }

  /** The one line that failing commands print. */
  String refusal(String commands) {
    out.reset();
    err.reset();
    assertThat(shell.run(commands, null)).as(() -> out.toString(UTF_8)).isOne();
    assertThat(err.toString(UTF_8)).hasLineCount(1);
    return err.toString(UTF_8);
  }

  void write(String name, String text) throws IOException {
    Files.writeString(folder.resolve(name), text);
  }
}
