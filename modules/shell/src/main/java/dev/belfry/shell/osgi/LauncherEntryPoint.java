package dev.belfry.shell.osgi;

import dev.belfry.shell.command.Host;
import dev.belfry.shell.gogo.Interpreter.Streams;
import dev.belfry.shell.gogo.ShellRequest;
import dev.belfry.shell.gogo.ShellRunner;
import dev.belfry.shell.output.Format;
import dev.belfry.shell.remote.ShellClient;
import dev.belfry.shell.remote.ShellServer;
import dev.belfry.shell.text.ShellFailure;
import dev.belfry.shell.text.Values;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToIntBiFunction;
import org.apache.felix.gogo.jline.Builtin;
import org.apache.felix.gogo.jline.Converters;
import org.apache.felix.gogo.jline.Posix;
import org.apache.felix.gogo.jline.Procedural;
import org.apache.felix.service.command.CommandProcessor;
import org.apache.felix.service.command.Converter;
import org.jline.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;

/**
 * What the launcher calls, in JDK types because it sees no others. It takes an action and a request
 * and returns an exit status.
 *
 * <p>The actions are {@code check} (the settings), {@code run}, {@code serve} (which returns once
 * the remote shell is listening) and {@code attach}. A request has {@code in}, {@code out},
 * {@code err}, {@code terminal}, {@code data} and {@code format}, and may have {@code commands} and
 * their {@code source}.
 */
final class LauncherEntryPoint implements ToIntBiFunction<String, Map<String, Object>>, Closeable {
  private final BundleContext context;
  private final Host host;
  private volatile boolean checked;
  private volatile @Nullable ShellServer server;

  LauncherEntryPoint(BundleContext context, Host host) {
    this.context = context;
    this.host = host;
  }

  @Override
  public int applyAsInt(String action, Map<String, Object> request) {
    PrintStream err = part(request, "err", PrintStream.class);
    Streams streams = new Streams(
        part(request, "in", InputStream.class),
        part(request, "out", PrintStream.class),
        err,
        part(request, "terminal", Boolean.class));
    ShellRequest wanted = new ShellRequest(
        (String) request.get("commands"),
        (String) request.get("source"),
        Path.of("").toAbsolutePath(),
        Format.valueOf(part(request, "format", String.class)));
    Path data = part(request, "data", Path.class);
    try {
      return switch (action) {
        case "check" -> check();
        case "run" -> run(shells(data), wanted, streams);
        case "attach" -> ShellClient.attach(data, wanted, streams);
        case "serve" -> {
          server = new ShellServer(shells(data));
          yield 0;
        }
        default -> throw new IllegalArgumentException(action);
      };
    } catch (IOException e) {
      err.println("belfry: " + ShellFailure.describe(e));
    } catch (ShellFailure e) {
      err.println("belfry: " + Values.escape(String.valueOf(e.getMessage())));
    }
    return 1;
  }

  boolean hasChecked() {
    return checked;
  }

  @Override
  public void close() throws IOException {
    ShellServer running = server;
    if (running != null) {
      running.close();
    }
  }

  private int check() {
    checked = true;
    List<String> problems = DeclaredSettings.problems(host.belfry(), host);
    if (!problems.isEmpty()) {
      throw new ShellFailure(String.join(" ", problems));
    }
    return 0;
  }

  private static int run(ShellRunner shells, ShellRequest request, Streams streams)
      throws IOException {
    if (request.commands() != null || !streams.terminal()) {
      return shells.batch(request, streams, shell -> {});
    }
    try (Terminal terminal = ShellRunner.systemTerminal()) {
      return shells.interactive(request, terminal, shell -> {});
    }
  }

  /** Adds Gogo's own commands, whose bundle the launcher leaves unstarted. */
  private ShellRunner shells(Path data) {
    CommandProcessor processor =
        context.getService(context.getServiceReference(CommandProcessor.class));
    BundleContext system = context.getBundle(Constants.SYSTEM_BUNDLE_ID).getBundleContext();
    context.registerService(Converter.class, new Converters(system), null);
    offer(new Builtin(), "format new set tac type jobs fg bg history");
    offer(new Procedural(), "each if not throw try until while break continue");
    offer(new Posix(processor), "cat echo grep sort sleep cd pwd ls less head tail clear wc date");
    return new ShellRunner(processor, host, data);
  }

  private void offer(Object commands, String names) {
    context.registerService(
        commands.getClass().getName(),
        commands,
        FrameworkUtil.asDictionary(Map.of(
            CommandProcessor.COMMAND_SCOPE,
            "gogo",
            CommandProcessor.COMMAND_FUNCTION,
            names.split(" "))));
  }

  private static <T> T part(Map<String, Object> request, String key, Class<T> type) {
    return type.cast(Objects.requireNonNull(request.get(key), key));
  }
}
