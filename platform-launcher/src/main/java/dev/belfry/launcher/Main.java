package dev.belfry.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.launcher.Arguments.Verb;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/** The {@code belfry} command. */
public final class Main {
  /** What the shell returns when a prompt has ended only because its bundle was restarted. */
  private static final int OPEN_AGAIN = -1;

  // Gogo replaces the system's streams when it starts, so the real ones are taken first.
  private final InputStream in = System.in;
  private final PrintStream out = stream(FileDescriptor.out);
  private final PrintStream err = stream(FileDescriptor.err);

  /** Whether the main thread has ended by itself, so that the exit status is its own. */
  private volatile boolean ended;

  /** Whether the JVM is going down, which makes whatever the main thread is doing fail. */
  private volatile boolean stopping;

  /** Guarded by this. */
  private Stoppable opened = nothingToPrint -> true;

  private Main() {}

  /** Runs what {@code usage.txt} describes, and exits. */
  public static void main(String[] words) {
    Main main = new Main();
    int status;
    try {
      status = main.run(new Arguments(words));
    } catch (RuntimeException e) {
      if (main.stopping) {
        return;
      }
      if (!(e instanceof LaunchFailure failure)) {
        throw e;
      }
      main.err.println("belfry: " + failure.getMessage());
      status = failure.status;
    } finally {
      main.ended = true;
    }
    System.exit(status);
  }

  static String resource(String name) {
    try (InputStream text = Objects.requireNonNull(Main.class.getResourceAsStream(name), name)) {
      return new String(text.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private int run(Arguments arguments) {
    if (arguments.verb == Verb.HELP) {
      out.print(resource("usage.txt"));
      return 0;
    }
    if (arguments.verb == Verb.CLASSPATH) {
      out.println(ClassPathOrder.busiestFirst(Installation.classPath()));
      return 0;
    }
    if (arguments.project != null) {
      out.println(arguments.project.write());
      return 0;
    }
    Map<String, Object> request = request(arguments);
    LogLines log = LogLines.install(err, arguments.verb == Verb.SERVE);
    if (ClassPathRun.isChosen()) {
      request.put("data", arguments.data);
      return open(arguments.verb, () -> new ClassPathRun(arguments.data)).run(request);
    }
    Platform platform = open(arguments.verb, () -> new Platform(arguments, log));
    platform.startShell();
    request.put("data", platform.data());
    if (arguments.verb == Verb.ATTACH
        || (arguments.verb == Verb.SQL
            && arguments.settings.isEmpty()
            && platform.shell("probe", request) == 0)) {
      return platform.shell("attach", request);
    }
    log.withoutOpenFailures(platform::startEngine);
    int status = platform.startStep("check", request);
    if (status != 0) {
      return status;
    }
    if (arguments.verb != Verb.SERVE) {
      do {
        status = platform.shell("run", request);
      } while (status == OPEN_AGAIN && platform.hasShell());
      return status == OPEN_AGAIN ? 0 : status;
    }
    FatalErrors.install(err);
    status = platform.startServers(request);
    if (status == 0) {
      platform.startConsole();
      out.printf(
          "Belfry is serving %s as process %d.%n",
          platform.data(), ProcessHandle.current().pid());
      platform.awaitStop();
    }
    return status;
  }

  /** The hook comes first, so that no signal leaves the platform's temporary files behind. */
  private synchronized <T extends Stoppable> T open(Verb verb, Supplier<T> opener) {
    try {
      Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(verb), "belfry-stop"));
    } catch (IllegalStateException alreadySignalled) {
      stopping = true;
      throw alreadySignalled;
    }
    T made = opener.get();
    opened = made;
    return made;
  }

  private synchronized void stop(Verb verb) {
    boolean signalled = !ended;
    stopping = true;
    boolean clean = opened.stop(err);
    if ((signalled && verb == Verb.SERVE) || !clean) {
      // SIGTERM is how a server is meant to end, so it does not get a signal's exit status.
      Runtime.getRuntime().halt(clean ? 0 : 1);
    }
  }

  /** What the shell bundle's entry point takes. */
  private Map<String, Object> request(Arguments arguments) {
    // Without this, JDK 22 to 24 have a console even when no terminal is there.
    System.setProperty("jdk.console", "java.base");
    Map<String, Object> request = new HashMap<>();
    request.putAll(Map.of("in", in, "out", out, "err", err, "terminal", hasTerminal()));
    request.put("format", arguments.format.toUpperCase(Locale.ROOT));
    if (arguments.verb == Verb.SQL) {
      request.put("sql", true);
    }
    if (arguments.verb == Verb.DEMO) {
      request.put("commands", "belfry:demo");
    } else if (arguments.script != null) {
      request.put("commands", readScript(arguments.script));
      request.put("source", String.valueOf(arguments.script.getFileName()));
    } else if (arguments.commands != null) {
      request.put("commands", arguments.commands);
    }
    return request;
  }

  @SuppressWarnings("SystemConsoleNull") // the console chosen above is null without a terminal
  private static boolean hasTerminal() {
    return System.console() != null;
  }

  private static String readScript(Path script) {
    try {
      return Files.readString(script).replaceFirst("^\uFEFF", "").replace("\r\n", "\n");
    } catch (NoSuchFileException e) {
      throw new LaunchFailure("there is no script " + script);
    } catch (IOException e) {
      throw new LaunchFailure("cannot read the script " + script + " as UTF-8 text", e);
    }
  }

  private static PrintStream stream(FileDescriptor descriptor) {
    return new PrintStream(new FileOutputStream(descriptor), true, UTF_8);
  }
}
