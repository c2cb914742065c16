package dev.belfry.shell.gogo;

import java.util.ArrayList;
import java.util.List;
import org.apache.felix.gogo.jline.Posix;
import org.apache.felix.service.command.CommandProcessor;
import org.apache.felix.service.command.CommandSession;

/** Gogo's tools, without colour unless a terminal shows them. Gogo takes any output for one. */
public final class PosixCommands extends Posix {
  public PosixCommands(CommandProcessor processor) {
    super(processor);
  }

  @Override
  public void _main(CommandSession session, String[] words) {
    List<String> command = new ArrayList<>(List.of(words));
    if (words[0].matches("grep|ls")
        && !ShellState.isWatched(session)
        && command.stream().noneMatch(word -> word.startsWith("--color"))) {
      command.add(1, "--color=never");
    }
    super._main(session, command.toArray(String[]::new));
  }
}
