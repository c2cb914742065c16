package dev.belfry.shell.command;

import dev.belfry.api.Report;
import dev.belfry.shell.text.ShellFailure;
import dev.belfry.shell.text.Suggestions;
import dev.belfry.shell.text.Values;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(description = "List the commands, or explain one.")
final class HelpCommand extends ShellCommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "COMMAND",
      description = "A command, or a scope such as notify.")
  String topic = "";

  @Override
  public void run(Call call) throws IOException {
    List<String> own = Commands.names().stream().filter(this::isAbout).toList();
    List<String> others =
        call.commandNames().stream().filter(this::isAbout).sorted().toList();
    if (own.size() == 1) {
      call.out().write(Commands.usage(own.get(0)));
    } else if (!own.isEmpty()) {
      Report.Builder report = Report.builder("command", "purpose");
      own.forEach(name -> report.row(name, Commands.summary(name)));
      call.show(report.build());
      call.aside("");
      call.aside(
          "help COMMAND explains one. For bundles see help felix; for grep, each and the like, help gogo.");
    } else if (others.size() == 1 && Commands.replaced().contains(others.get(0))) {
      call.out().write(Commands.usage(others.get(0)));
    } else if (others.size() == 1) {
      String name = others.get(0);
      call.execute(
          name.startsWith("gogo:") ? name + " --help" : "gogo:echo (felix:help " + name + ")");
    } else if (!others.isEmpty()) {
      call.out().write(String.join("\n", others) + "\n");
    } else {
      throw new ShellFailure("there is no command " + Values.quote(topic) + "."
          + Suggestions.nearest(topic, call.commandNames()));
    }
  }

  private boolean isAbout(String name) {
    return topic.isEmpty()
        || name.equals(topic)
        || name.startsWith(topic.endsWith(":") ? topic : topic + ":")
        || name.endsWith(":" + topic);
  }
}
