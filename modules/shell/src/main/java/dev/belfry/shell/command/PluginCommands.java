package dev.belfry.shell.command;

import dev.belfry.api.Report;
import dev.belfry.shell.output.ProgressBar;
import dev.belfry.shell.output.RowSink;
import dev.belfry.sql.session.SqlSession;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code plugin:} commands. */
final class PluginCommands {
  private PluginCommands() {}

  @Command(description = "List each slot's plugins and which is in use, and SQL's extensions.")
  static final class ListPlugins extends ShellCommand {
    @Override
    public void run(Call call) throws IOException {
      Report slots = call.management().plugins();
      Report extensions = SqlSession.extensions();
      try (RowSink sink = call.rows(slots.columns())) {
        for (List<@Nullable Object> row : slots.rows()) {
          sink.add(row);
        }
        for (int i = 0; i < extensions.rows().size(); i++) {
          int row = i;
          sink.add(slots.columns().stream()
              .<@Nullable Object>map(column ->
                  extensions.columns().contains(column) ? extensions.get(row, column) : null)
              .toList());
        }
      }
    }
  }

  @Command(
      description = {
        "Install and start a bundle, in place of any deployed one of its name.",
        "It stays across restarts. If it does not work, nothing is changed."
      })
  static final class Install extends ShellCommand {
    @Parameters(paramLabel = "FILE", description = "A jar, or GROUP:ARTIFACT:VERSION[:CLASSIFIER].")
    String source = "";

    @Option(
        names = "--repository",
        paramLabel = "DIR",
        description = "A Maven repository's folder or URL. By default the local one, then Central.")
    List<String> repositories = new ArrayList<>();

    @Override
    public void run(Call call) throws IOException {
      boolean isFile = !source.contains(":") || source.endsWith(".jar");
      repositories.replaceAll(
          root -> root.matches("\\w{2,}:.*") ? root : call.path(root).toUri().toString());
      Map<String, String> arguments = isFile
          ? Map.of("file", call.path(source).toString(), "title", source)
          : Map.of("coordinates", source, "repositories", String.join(",", repositories));
      call.say(call.host().bundles().deploy("install", arguments));
    }
  }

  @Command(description = "List the deployed bundles, and the versions that they roll back to.")
  static final class Installed extends ShellCommand {
    @Override
    public void run(Call call) throws IOException {
      call.show(call.host().bundles().deployed());
    }
  }

  @Command(description = "Remove a deployed bundle. A rollback brings it back.")
  static final class Uninstall extends ShellCommand {
    @Parameters(paramLabel = "DEPLOYED", description = "A symbolic name, or the name of its jar.")
    String name = "";

    @Override
    public void run(Call call) throws IOException {
      call.say(call.host().bundles().deploy("uninstall", Map.of("name", name)));
    }
  }

  @Command(description = "Go back to the version of a bundle that was deployed before this one.")
  static final class Rollback extends ShellCommand {
    @Parameters(paramLabel = "DEPLOYED", description = "A symbolic name.")
    String name = "";

    @Override
    public void run(Call call) throws IOException {
      call.say(call.host().bundles().deploy("rollback", Map.of("name", name)));
    }
  }

  @Command(
      description = {
        "Swap a slot to another plugin while work goes on.",
        "The choice survives a restart. Ctrl-C leaves the old plugin serving."
      })
  static final class Use extends ShellCommand {
    @Parameters(index = "0", paramLabel = "SLOT", description = "queue, registry, index or scan.")
    String slot = "";

    @Parameters(index = "1", paramLabel = "PLUGIN", description = "A name from plugin:list.")
    String plugin = "";

    @Override
    public void run(Call call) throws IOException {
      String before = call.management().pluginInUse(slot);
      try (ProgressBar progress = call.progress()) {
        call.management().usePlugin(slot, plugin, share -> progress.show("swapping", share));
      }
      call.say(
          before.equals(plugin)
              ? "The %s slot already uses %s.".formatted(slot, plugin)
              : "The %s slot now uses %s.".formatted(slot, plugin));
    }
  }
}
