package dev.belfry.launcher;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The command line. Options may stand before or after the verb. */
final class Arguments {
  /** What to do. */
  enum Verb {
    SHELL,
    SERVE,
    ATTACH,
    SQL,
    NEW_PLUGIN,
    DEMO,
    CLASSPATH,
    HELP
  }

  private static final int MAX_PORT = 65_535;

  Verb verb = Verb.SHELL;
  Path data = path("belfry-data");
  String format = "table";

  @Nullable
  String commands;

  @Nullable
  Path script;

  @Nullable
  ProjectTemplate project;

  final Map<String, String> settings = new LinkedHashMap<>();

  Arguments(String... words) {
    Deque<String> rest = new ArrayDeque<>(List.of(words));
    List<String> operands = new ArrayList<>();
    while (!rest.isEmpty()) {
      String word = rest.pop();
      int equals = word.indexOf('=');
      if (word.equals("--help") || word.equals("-h")) {
        verb = Verb.HELP;
        return;
      } else if (word.startsWith("--") && equals > 0) {
        rest.push(word.substring(equals + 1));
        readOption(word.substring(0, equals), rest);
      } else if (word.startsWith("-")) {
        readOption(word, rest);
      } else {
        operands.add(word);
      }
    }
    if (!operands.isEmpty()) {
      readVerb(operands);
    }
  }

  private void readOption(String option, Deque<String> rest) {
    switch (option) {
      case "--data" -> data = path(value(option, rest));
      case "--port" -> settings.put("belfry.port", port(option, rest));
      case "--console-port" -> settings.put("belfry.console_port", port(option, rest));
      case "--set" -> readSetting(value(option, rest));
      case "--format" -> {
        format = value(option, rest);
        if (!List.of("table", "json", "csv").contains(format)) {
          throw LaunchFailure.usage("--format is table, json or csv, not \"" + format + "\"");
        }
      }
      case "-c" -> commands = (commands == null ? "" : commands + "\n") + value(option, rest);
      default -> throw LaunchFailure.usage("there is no option " + option);
    }
  }

  private void readSetting(String assignment) {
    int equals = assignment.indexOf('=');
    if (equals < 1) {
      throw LaunchFailure.usage("--set takes KEY=VALUE, not \"" + assignment + "\"");
    }
    settings.put(assignment.substring(0, equals), assignment.substring(equals + 1));
  }

  private void readVerb(List<String> operands) {
    String name = operands.remove(0);
    switch (name) {
      case "serve" -> verb = Verb.SERVE;
      case "attach" -> verb = Verb.ATTACH;
      case "sql" -> verb = Verb.SQL;
      case "new-plugin" -> {
        if (operands.size() < 2) {
          throw LaunchFailure.usage("new-plugin needs a kind and a folder");
        }
        verb = Verb.NEW_PLUGIN;
        project = new ProjectTemplate(operands.remove(0), path(operands.remove(0)));
      }
      case "demo" -> verb = Verb.DEMO;
      case "classpath" -> verb = Verb.CLASSPATH;
      case "help" -> verb = Verb.HELP;
      case "run" -> {
        if (operands.isEmpty()) {
          throw LaunchFailure.usage("run needs a script file");
        }
        script = path(operands.remove(0));
      }
      default ->
        throw LaunchFailure.usage(
            name.contains(":")
                ? "shell commands such as \"" + name + "\" go after -c"
                : "\"" + name + "\" is not demo, run, serve, attach, sql, new-plugin or classpath");
    }
    if (!operands.isEmpty()) {
      throw LaunchFailure.usage(name + " does not take \"" + operands.get(0) + "\"");
    }
    if (commands != null && verb != Verb.ATTACH && verb != Verb.SQL) {
      throw LaunchFailure.usage("-c does not go with " + name);
    }
    if (verb == Verb.ATTACH && !settings.isEmpty()) {
      throw LaunchFailure.usage("attach cannot change the settings of a running server");
    }
  }

  private static String port(String option, Deque<String> rest) {
    String value = value(option, rest);
    if (!value.matches("\\d{1,5}") || Integer.parseInt(value) > MAX_PORT) {
      throw LaunchFailure.usage(
          "%s takes a port from 0 to %d, not \"%s\"".formatted(option, MAX_PORT, value));
    }
    return value;
  }

  private static String value(String option, Deque<String> rest) {
    if (rest.isEmpty() || (rest.peek().isEmpty() && !option.equals("-c"))) {
      throw LaunchFailure.usage(option + " needs a value");
    }
    return rest.pop();
  }

  private static Path path(String name) {
    try {
      return Path.of(name).toAbsolutePath().normalize();
    } catch (InvalidPathException e) {
      throw LaunchFailure.usage("\"" + name + "\" is not a path: " + e.getReason());
    }
  }
}
