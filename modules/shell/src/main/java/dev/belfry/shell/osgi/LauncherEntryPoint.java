package dev.belfry.shell.osgi;

import dev.belfry.api.Belfry;
import dev.belfry.shell.command.Host;
import dev.belfry.shell.command.NameLookup;
import dev.belfry.shell.gogo.Ending;
import dev.belfry.shell.gogo.Interpreter.Streams;
import dev.belfry.shell.gogo.LauncherRequest;
import dev.belfry.shell.gogo.PosixCommands;
import dev.belfry.shell.gogo.ShellRequest;
import dev.belfry.shell.gogo.ShellRunner;
import dev.belfry.shell.remote.ShellClient;
import dev.belfry.shell.remote.ShellServer;
import dev.belfry.shell.text.ShellFailure;
import dev.belfry.shell.text.Suggestions;
import dev.belfry.shell.text.Values;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToIntBiFunction;
import org.apache.felix.gogo.jline.Builtin;
import org.apache.felix.gogo.jline.Converters;
import org.apache.felix.gogo.jline.Procedural;
import org.apache.felix.service.command.CommandProcessor;
import org.apache.felix.service.command.Converter;
import org.jline.terminal.Terminal;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/**
 * What the launcher calls, in JDK types because it sees no others. It takes an action and a request
 * and returns an exit status.
 *
 * <p>The actions are {@code check} (the settings), {@code run}, {@code serve} (which returns once
 * the remote shell is listening), {@code probe} (0 if a server is running) and {@code attach}. The
 * request is a {@link LauncherRequest}.
 */
@Component(service = ToIntBiFunction.class, property = "belfry.entry=shell")
public final class LauncherEntryPoint implements ToIntBiFunction<String, Map<String, Object>> {
  /** The status of a prompt that has ended with its bundle, and is to be opened by the next one. */
  private static final int OPEN_AGAIN = -1;

  private final BundleContext context;
  private final Host host;
  private final CommandProcessor processor;
  private final List<ServiceRegistration<?>> registrations = new ArrayList<>();
  private volatile @Nullable ShellServer server;

  /** For Declarative Services. It adds Gogo's own commands, whose bundle stays unstarted. */
  @Activate
  public LauncherEntryPoint(
      BundleContext context, @Reference Host host, @Reference CommandProcessor processor) {
    this.context = context;
    this.host = host;
    this.processor = processor;
    BundleContext system = context.getBundle(Constants.SYSTEM_BUNDLE_ID).getBundleContext();
    registrations.add(context.registerService(Converter.class, new Converters(system), null));
    offer(new Builtin(), "format new set tac type jobs fg bg history");
    offer(new Procedural(), "each if not throw try until while break continue");
    offer(
        new PosixCommands(processor),
        "cat echo grep sort sleep cd pwd ls less head tail clear wc date");
  }

  @Deactivate
  void deactivate() throws IOException {
    registrations.forEach(ServiceRegistration::unregister);
    ShellServer running = server;
    if (running != null) {
      running.close();
    }
  }

  @Override
  public int applyAsInt(String action, Map<String, Object> request) {
    LauncherRequest asked = new LauncherRequest(request);
    PrintStream err = asked.err();
    Streams streams = asked.streams();
    ShellRequest wanted = asked.shell();
    ShellRunner shells = new ShellRunner(processor, host, asked.data());
    try {
      return switch (action) {
        case "check" -> checkKeys(host.belfry());
        case "run" -> run(shells, wanted, streams);
        case "probe" -> ShellClient.isServed(shells.data()) ? 0 : 1;
        case "attach" -> ShellClient.attach(shells.data(), wanted, streams);
        case "serve" -> {
          server = new ShellServer(shells);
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

  /** Refuses keys that nobody declares. The engine lets them pass, as their bundle may yet come. */
  private static int checkKeys(Belfry belfry) {
    Set<String> given = new TreeSet<>(belfry.settings().asMap().keySet());
    given.remove("belfry.jmx"); // the launcher's own, and no reason to load every bundle's settings
    if (given.isEmpty()) {
      return 0;
    }
    List<String> known = NameLookup.settings(belfry);
    known.forEach(given::remove);
    for (String key : given) {
      String nearest = Suggestions.nearest(key, known);
      throw new ShellFailure("there is no setting %s.%s"
          .formatted(Values.quote(key), nearest.isEmpty() ? " See belfry:settings." : nearest));
    }
    return 0;
  }

  private static int run(ShellRunner shells, ShellRequest request, Streams streams)
      throws IOException {
    boolean prompt = request.commands() == null && streams.terminal();
    Ending ending;
    if (prompt) {
      try (Terminal terminal = ShellRunner.systemTerminal()) {
        ending = shells.interactive(request, terminal, shell -> {});
      }
    } else {
      ending = shells.batch(request, streams, shell -> {});
    }
    Runnable lastAct = ending.lastAct();
    if (lastAct != null) {
      lastAct.run();
    }
    return prompt && lastAct != null ? OPEN_AGAIN : ending.status();
  }

  private void offer(Object commands, String names) {
    registrations.add(context.registerService(
        commands.getClass().getName(),
        commands,
        FrameworkUtil.asDictionary(Map.of(
            CommandProcessor.COMMAND_SCOPE,
            "gogo",
            CommandProcessor.COMMAND_FUNCTION,
            names.split(" ")))));
  }
}
