package dev.belfry.shell.command;

import dev.belfry.shell.text.ShellFailure;
import dev.belfry.shell.text.Suggestions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Every command, by its full name, in the order that help lists them. */
public final class Commands {
  private static final Map<String, Supplier<ShellCommand>> ALL = new LinkedHashMap<>();

  static {
    ALL.put("belfry:help", HelpCommand::new);
    ALL.put("belfry:demo", DemoCommand::new);
    ALL.put("belfry:status", BelfryCommands.Status::new);
    ALL.put("belfry:sql", SqlCommand::new);
    ALL.put("belfry:watch", WatchCommand::new);
    ALL.put("belfry:settings", BelfryCommands.ListSettings::new);
    ALL.put("belfry:set", BelfryCommands.Change::new);
    ALL.put("belfry:reset", BelfryCommands.Reset::new);
    ALL.put("belfry:restart", BelfryCommands.Restart::new);
    ALL.put("belfry:backup", BelfryCommands.Backup::new);
    ALL.put("belfry:checkpoint", BelfryCommands.Checkpoint::new);
    ALL.put("belfry:compact", BelfryCommands.Compact::new);
    ALL.put("table:list", TableCommands.ListTables::new);
    ALL.put("table:objects", TableCommands.ListObjects::new);
    ALL.put("table:describe", TableCommands.Describe::new);
    ALL.put("table:import", FileCommands.Import::new);
    ALL.put("table:export", FileCommands.Export::new);
    ALL.put("table:create", TableCommands.Create::new);
    ALL.put("table:insert", TableCommands.Insert::new);
    ALL.put("table:delete", TableCommands.Delete::new);
    ALL.put("table:drop", TableCommands.Drop::new);
    ALL.put("index:create", IndexCommands.Create::new);
    ALL.put("index:scan", ScanCommands.Rows::new);
    ALL.put("index:explain", ScanCommands.Explain::new);
    ALL.put("index:stats", IndexCommands.Stats::new);
    ALL.put("index:check", IndexCommands.Check::new);
    ALL.put("index:drop", IndexCommands.Drop::new);
    ALL.put("notify:listen", NotifyCommands.Listen::new);
    ALL.put("notify:unlisten", NotifyCommands.Unlisten::new);
    ALL.put("notify:send", NotifyCommands.Send::new);
    ALL.put("notify:poll", NotifyCommands.Poll::new);
    ALL.put("notify:tail", NotifyCommands.Tail::new);
    ALL.put("notify:listeners", NotifyCommands.Listeners::new);
    ALL.put("notify:channels", NotifyCommands.Channels::new);
    ALL.put("notify:status", NotifyCommands.Status::new);
    ALL.put("channel:list", ChannelCommands.ListChannels::new);
    ALL.put("channel:create", ChannelCommands.Create::new);
    ALL.put("channel:retain", ChannelCommands.Retain::new);
    ALL.put("channel:drop", ChannelCommands.Drop::new);
    ALL.put("channel:subscriptions", ChannelCommands.Subscriptions::new);
    ALL.put("channel:acknowledge", ChannelCommands.Acknowledge::new);
    ALL.put("channel:seek", ChannelCommands.Seek::new);
    ALL.put("channel:forget", ChannelCommands.Forget::new);
    ALL.put("session:open", SessionCommands.Open::new);
    ALL.put("session:use", SessionCommands.Use::new);
    ALL.put("session:begin", SessionCommands.Begin::new);
    ALL.put("session:commit", SessionCommands.Commit::new);
    ALL.put("session:rollback", SessionCommands.Rollback::new);
    ALL.put("session:list", SessionCommands.ListSessions::new);
    ALL.put("session:cancel", SessionCommands.Cancel::new);
    ALL.put("session:close", SessionCommands.Close::new);
    ALL.put("plugin:list", PluginCommands.ListPlugins::new);
    ALL.put("plugin:use", PluginCommands.Use::new);
    ALL.put("plugin:install", PluginCommands.Install::new);
    ALL.put("plugin:installed", PluginCommands.Installed::new);
    ALL.put("plugin:uninstall", PluginCommands.Uninstall::new);
    ALL.put("plugin:rollback", PluginCommands.Rollback::new);
    ALL.put("cluster:status", ClusterCommands.Status::new);
    ALL.put("cluster:add", ClusterCommands.Add::new);
    ALL.put("cluster:remove", ClusterCommands.Remove::new);
    ALL.put("cluster:transfer", ClusterCommands.Transfer::new);
  }

  private static final Map<String, Supplier<ShellCommand>> REPLACED = Map.of(
      "felix:install", FelixCommands.Install::new,
      "felix:start", FelixCommands.Start::new,
      "felix:stop", FelixCommands.Stop::new,
      "felix:update", FelixCommands.Update::new,
      "felix:refresh", FelixCommands.Refresh::new,
      "felix:resolve", FelixCommands.Resolve::new,
      "felix:uninstall", FelixCommands.Uninstall::new,
      "felix:log", FelixCommands.Log::new);

  private Commands() {}

  /** The names, such as {@code table:import}. */
  public static Set<String> names() {
    return Collections.unmodifiableSet(ALL.keySet());
  }

  /** The names of Felix's commands that Belfry's own shells have their own versions of. */
  public static Set<String> replaced() {
    return REPLACED.keySet();
  }

  /** A new parser around a new instance of a command. */
  public static CommandLine parser(String name) {
    return new CommandLine(create(name))
        .setCommandName(name)
        .setExpandAtFiles(false)
        .setInterpolateVariables(false)
        .setCaseInsensitiveEnumValuesAllowed(true);
  }

  /** Parses arguments. Fails in one line that names the wrong one. */
  public static CommandLine parse(String name, List<String> arguments) {
    CommandLine parser = parser(name);
    try {
      parser.parseArgs(arguments.toArray(String[]::new));
      return parser;
    } catch (ParameterException e) {
      String problem = e.getMessage() + ".";
      if (e instanceof UnmatchedArgumentException unmatched
          && !unmatched.getUnmatched().isEmpty()) {
        String word = unmatched.getUnmatched().get(0);
        problem = word.startsWith("-")
            ? "there is no option %s.%s"
                .formatted(
                    word,
                    Suggestions.nearest(
                        word,
                        new ArrayList<>(parser.getCommandSpec().optionsMap().keySet())))
            : "\"%s\" is one argument too many.".formatted(word);
      }
      throw new ShellFailure(problem + " See help " + name + ".", e);
    }
  }

  /** A command's whole help. */
  public static String usage(String name) {
    return parser(name).getUsageMessage(Ansi.OFF);
  }

  static String summary(String name) {
    return create(name).getClass().getAnnotation(Command.class).description()[0];
  }

  private static ShellCommand create(String name) {
    return Objects.requireNonNull(ALL.getOrDefault(name, REPLACED.get(name)), name)
        .get();
  }
}
