package dev.belfry.shell.command;

import dev.belfry.api.Report;
import dev.belfry.api.Settings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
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
      Report all = call.management().settings();
      List<String> columns =
          List.of("name", "value", "default", "source", "applies", "pending", "description");
      Report.Builder report = Report.builder(columns.toArray(String[]::new));
      IntStream.range(0, all.rows().size())
          .filter(row -> String.valueOf(all.get(row, "name")).contains(part))
          .forEach(row ->
              report.row(columns.stream().map(column -> all.get(row, column)).toArray()));
      call.show(report.build());
    }
  }

  @Command(
      description = "Change settings for good. It says which of them need a restart.",
      footer = "%nExample: belfry:set belfry.lock_timeout=30s belfry.cache_size=256MB")
  static final class Change extends ShellCommand {
    @Parameters(
        arity = "1..*",
        paramLabel = "SETTING=VALUE",
        description = "All are changed, or none.")
    List<String> assignments = new ArrayList<>();

    @Override
    public void run(Call call) throws IOException {
      if (assignments.size() == 2 && !assignments.get(0).contains("=")) {
        assignments = List.of(String.join("=", assignments));
      }
      Settings values = Settings.defaults();
      for (String assignment : assignments) {
        List<String> parts = TableCommands.pair(assignment, '=', "SETTING=VALUE");
        values = values.with(parts.get(0), parts.get(1));
      }
      sayNotes(call, call.management().changeSettings(values));
    }
  }

  @Command(description = "Forget what belfry:set has stored.")
  static final class Reset extends ShellCommand {
    @Parameters(
        arity = "1..*",
        paramLabel = "SETTING",
        description = "A name from belfry:settings.")
    List<String> keys = new ArrayList<>();

    @Override
    public void run(Call call) throws IOException {
      sayNotes(call, call.management().resetSettings(keys.toArray(String[]::new)));
    }
  }

  private static void sayNotes(Call call, Report outcomes) throws IOException {
    for (int row = 0; row < outcomes.rows().size(); row++) {
      call.say(String.valueOf(outcomes.get(row, "note")));
    }
  }

  @Command(description = "Stop and start a bundle, which then reads its settings anew.")
  static final class Restart extends ShellCommand {
    @Parameters(
        arity = "0..1",
        paramLabel = "BUNDLE",
        description = "By default the engine, which closes every session.")
    String name = "dev.belfry.engine";

    @Override
    public void run(Call call) {
      FelixCommands.make(call, call.host().bundles().restart(name));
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
