package dev.belfry.shell.command;

import dev.belfry.shell.output.ProgressBar;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The {@code plugin:} commands. */
final class PluginCommands {
  private PluginCommands() {}

  @Command(description = "List each slot's plugins, and which is in use.")
  static final class ListPlugins extends ShellCommand {
    @Override
    public void run(Call call) throws IOException {
      call.show(call.management().plugins());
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
