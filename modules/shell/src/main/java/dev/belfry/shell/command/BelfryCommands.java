package dev.belfry.shell.command;

import dev.belfry.api.Report;
import dev.belfry.api.Setting;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The {@code belfry:} commands that act on the whole engine. */
final class BelfryCommands {
  private BelfryCommands() {}

  @Command(description = "Show where the data is, what it holds and which plugins serve it.")
  static final class Status extends ShellCommand {
    @Override
    public void run(Call call) throws IOException {
      Report.Builder report = Report.builder("name", "value");
      Report engine = call.management().status();
      for (int row = 0; row < engine.rows().size(); row++) {
        report.row(engine.get(row, "name"), engine.get(row, "value"));
      }
      int tables =
          call.sessions().current().read(transaction -> transaction.tables().size());
      report.row("databases", String.join(", ", call.belfry().databases()));
      report.row("tables", tables);
      report.row("listeners", call.management().listeners().rows().size());
      for (String slot : List.of("queue", "registry", "index", "scan")) {
        report.row(slot + "_plugin", call.management().pluginInUse(slot));
      }
      call.show(report.build());
      if (tables == 0) {
        call.aside("There are no tables yet. Try table:import TABLE FILE, belfry:demo, or help.");
      }
    }
  }

  @Command(description = "List the settings, with their values, defaults and meanings.")
  static final class ListSettings extends ShellCommand {
    @Parameters(
        arity = "0..1",
        paramLabel = "TEXT",
        description = "Only those whose name has this in it.")
    String part = "";

    @Override
    public void run(Call call) throws IOException {
      List<String> columns = List.of("name", "value", "default", "description");
      Map<String, List<@Nullable Object>> rows = new TreeMap<>();
      Report engine = call.management().settings();
      for (int i = 0; i < engine.rows().size(); i++) {
        int row = i;
        rows.put(
            String.valueOf(engine.get(row, "name")),
            columns.stream()
                .<@Nullable Object>map(column -> engine.get(row, column))
                .toList());
      }
      Map<String, String> given = call.belfry().settings().asMap();
      for (Setting<?> setting : call.host().otherSettings()) {
        String value = withoutLogins(given.getOrDefault(setting.key(), setting.defaultText()));
        rows.put(
            setting.key(),
            List.of(setting.key(), value, setting.defaultText(), setting.description()));
      }
      Report.Builder report = Report.builder(columns.toArray(String[]::new));
      rows.forEach((name, row) -> {
        if (name.contains(part)) {
          report.row(row.toArray());
        }
      });
      call.show(report.build());
    }

    /** A URL may hold a password, and this list gets pasted into reports. */
    private static String withoutLogins(String value) {
      return value.replaceAll("://[^/@\\s]*@", "://***@");
    }
  }

  @Command(description = "Copy all data, as of one commit, while work goes on.")
  static final class Backup extends ShellCommand {
    @Parameters(
        paramLabel = "DIR",
        description = "A new or empty directory. The copy opens with --data.")
    String directory = "";

    @Override
    public void run(Call call) throws IOException {
      call.management().backup(call.path(directory));
      call.say("Backed up to " + call.path(directory) + ".");
    }
  }

  @Command(description = "Write all commits to the trees' file now, so that the log can shrink.")
  static final class Checkpoint extends ShellCommand {
    @Override
    public void run(Call call) throws IOException {
      call.management().checkpoint();
      call.say("Checkpoint written.");
    }
  }

  @Command(description = "Give unused space back to the file system, while work goes on.")
  static final class Compact extends ShellCommand {
    @Override
    public void run(Call call) throws IOException {
      call.management().compact();
      call.say("Compacted.");
    }
  }
}
