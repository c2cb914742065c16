package dev.belfry.shell.gogo;

import dev.belfry.api.Belfry;
import dev.belfry.shell.command.Commands;
import dev.belfry.shell.command.Host;
import dev.belfry.shell.text.ShellFailure;
import dev.belfry.sql.session.SqlPreloader;
import java.io.IOException;
import java.util.Map;
import java.util.function.ToIntBiFunction;
import org.apache.felix.gogo.runtime.CommandProcessorImpl;

/**
 * Runs a request of the launcher on an engine, without Felix and so with Belfry's commands alone.
 * The launcher finds this class by its name.
 */
public final class ClassPathShell implements ToIntBiFunction<Belfry, Map<String, Object>> {
  /** Loads what the first command would, since the launcher opens the engine meanwhile. */
  public ClassPathShell() {
    SqlPreloader.start();
    var unusedParser = Commands.parser("belfry:sql");
    SqlPreloader.awaitCore();
  }

  /** Returns the exit status. */
  @Override
  public int applyAsInt(Belfry belfry, Map<String, Object> request) {
    Host host = () -> belfry;
    CommandProcessorImpl processor = new CommandProcessorImpl();
    for (String name : Commands.names()) {
      int colon = name.indexOf(':');
      processor.addCommand(
          name.substring(0, colon), new GogoCommand(name, host), name.substring(colon + 1));
    }
    LauncherRequest asked = new LauncherRequest(request);
    try {
      return new ShellRunner(processor, host, asked.data())
          .batch(asked.shell(), asked.streams(), shell -> {})
          .status();
    } catch (IOException e) {
      asked.err().println("belfry: " + ShellFailure.describe(e));
      return 1;
    }
  }
}
