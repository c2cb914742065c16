package dev.belfry.shell.command;

import dev.belfry.shell.text.ShellFailure;
import dev.belfry.shell.text.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * What Belfry's own shells have in place of some {@code felix:} commands. These take symbolic
 * names, wait for their result, and fail with a reason where Felix's would return one as text.
 */
final class FelixCommands {
  private static final String BUNDLE = "An id or a symbolic name.";

  private FelixCommands() {}

  /** A change that takes the shell away is made once the shell has ended in good order. */
  static void make(Call call, Bundles.Change change) {
    if (change.endsShell()) {
      call.endShellThen(change.make());
    } else {
      change.make().run();
    }
  }

  private static String location(Call call, String fileOrUrl) {
    return fileOrUrl.matches("\\w{2,}:.*")
        ? fileOrUrl
        : call.path(fileOrUrl).toUri().toString();
  }

  @Command(description = "Install bundles without starting them. See also plugin:install.")
  static final class Install extends ShellCommand {
    @Parameters(arity = "1..*", paramLabel = "FILE", description = "A jar, or its URL.")
    List<String> jars = new ArrayList<>();

    @Override
    public void run(Call call) throws IOException {
      for (String jar : jars) {
        call.say("Bundle ID: " + call.host().bundles().install(location(call, jar)));
      }
    }
  }

  /** A command that a restart remembers, unless it is told otherwise. */
  abstract static class Lasting extends ShellCommand {
    @Parameters(arity = "1..*", paramLabel = "BUNDLE", description = BUNDLE)
    List<String> names = new ArrayList<>();

    @Option(
        names = {"-t", "--transient"},
        description = "Only until the next restart.")
    boolean once;
  }

  @Command(description = "Start bundles. A jar or a URL is installed first.")
  static final class Start extends Lasting {
    @Option(
        names = {"-p", "--policy"},
        description = "Follow their activation policies.")
    boolean lazily;

    @Override
    public void run(Call call) {
      Bundles bundles = call.host().bundles();
      names.replaceAll(name ->
          name.matches(".*(:.*|\\.jar)") ? "" + bundles.install(location(call, name)) : name);
      make(call, bundles.start(names, once, lazily));
    }
  }

  @Command(description = "Stop bundles. Bundle 0 is Belfry as a whole.")
  static final class Stop extends Lasting {
    @Override
    public void run(Call call) {
      make(call, call.host().bundles().stop(names, once));
    }
  }

  @Command(description = "Read a bundle anew, and refresh those that use its classes.")
  static final class Update extends ShellCommand {
    @Parameters(index = "0", paramLabel = "BUNDLE", description = BUNDLE)
    String name = "";

    @Parameters(
        index = "1",
        arity = "0..1",
        paramLabel = "FILE",
        description = "Another jar, or its URL.")
    @Nullable
    String jar;

    @Override
    public void run(Call call) {
      make(call, call.host().bundles().update(name, jar == null ? null : location(call, jar)));
    }
  }

  @Command(description = "Rewire bundles and their users; by default, the updated and uninstalled.")
  static final class Refresh extends ShellCommand {
    @Parameters(paramLabel = "BUNDLE", description = BUNDLE)
    List<String> names = new ArrayList<>();

    @Override
    public void run(Call call) {
      make(call, call.host().bundles().refresh(names));
    }
  }

  @Command(description = "Resolve bundles; by default, all.")
  static final class Resolve extends ShellCommand {
    @Parameters(paramLabel = "BUNDLE", description = BUNDLE)
    List<String> names = new ArrayList<>();

    @Override
    public void run(Call call) {
      make(call, call.host().bundles().resolve(names));
    }
  }

  @Command(description = "Uninstall bundles, and take their jars out of the deploy folder.")
  static final class Uninstall extends ShellCommand {
    @Parameters(arity = "1..*", paramLabel = "BUNDLE", description = BUNDLE)
    List<String> names = new ArrayList<>();

    @Override
    public void run(Call call) {
      make(call, call.host().bundles().uninstall(names));
    }
  }

  @Command(description = "Show the latest lines of the log, of which 1,000 are kept.")
  static final class Log extends ShellCommand {
    private static final List<String> LEVELS = List.of("debug", "info", "warn", "error");

    @Parameters(
        arity = "0..2",
        paramLabel = "N|LEVEL",
        description = "How many, and the lowest level: debug, info, warn or error.")
    List<String> limits = new ArrayList<>();

    @Override
    public void run(Call call) throws IOException {
      int count = Integer.MAX_VALUE;
      int lowest = 0;
      for (String limit : limits) {
        if (limit.matches("\\d{1,9}")) {
          count = Integer.parseInt(limit);
        } else if ((lowest = LEVELS.indexOf(limit.toLowerCase(Locale.ROOT))) < 0) {
          throw new ShellFailure(Values.quote(limit) + " is no number, and not one of " + LEVELS);
        }
      }
      String wanted = "\\S+ (" + String.join("|", LEVELS.subList(lowest, LEVELS.size())) + ").*";
      List<String> lines = call.host().bundles().log().stream()
          .filter(line -> line.matches(wanted))
          .toList();
      for (String line : lines.subList(Math.max(0, lines.size() - count), lines.size())) {
        call.out().write(line + "\n");
      }
    }
  }
}
