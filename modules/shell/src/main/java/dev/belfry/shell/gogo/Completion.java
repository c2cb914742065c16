package dev.belfry.shell.gogo;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Report;
import dev.belfry.shell.command.Commands;
import dev.belfry.shell.command.NameLookup;
import dev.belfry.shell.text.ShellFailure;
import dev.belfry.shell.text.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.felix.gogo.jline.Shell;
import org.jline.builtins.Completers.FilesCompleter;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Completes commands and options, and an argument by what its label says that it is. */
final class Completion implements Completer {
  private final Interpreter shell;

  Completion(Interpreter shell) {
    this.shell = shell;
  }

  @Override
  public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
    if (line.wordIndex() == 0) {
      offer(commands(), candidates);
      return;
    }
    String command = Shell.resolve(shell.session(), line.words().get(0));
    if (!Commands.names().contains(command) && !Commands.replaced().contains(command)) {
      completeFile(reader, line, candidates);
      return;
    }
    CommandSpec spec = Commands.parser(command).getCommandSpec();
    if (line.word().startsWith("-")) {
      offer(spec.options().stream().map(OptionSpec::longestName).toList(), candidates);
      return;
    }
    List<String> operands = new ArrayList<>();
    ArgSpec argument = argumentAfter(spec, line.words().subList(1, line.wordIndex()), operands);
    if (argument == null) {
      return;
    }
    try {
      switch (argument.paramLabel()) {
        case "FILE", "DIR" -> completeFile(reader, line, candidates);
        case "COLUMN", "CONDITION", "COLUMN=VALUE" -> {
          String before = line.word().substring(0, line.word().lastIndexOf(',') + 1);
          String table = operands.get(command.equals("index:create") ? 1 : 0);
          for (Column<?> column :
              read(transaction -> NameLookup.index(transaction, table).table().columns())) {
            String name = Values.escape(column.name());
            candidates.add(new Candidate(before + name, name, null, null, null, null, false));
          }
        }
        case "SETTING=VALUE" ->
          NameLookup.settings(shell.state.host.belfry())
              .forEach(key ->
                  candidates.add(new Candidate(key + "=", key, null, null, null, null, false)));
        default -> offer(choices(argument, operands), candidates);
      }
    } catch (BelfryException
        | ShellFailure
        | IOException
        | IndexOutOfBoundsException nothingToOffer) {
      // The line is not finished, and running it will say what is wrong.
    }
  }

  /** What the next word would be. The operands among the words are added to the list. */
  private static @Nullable ArgSpec argumentAfter(
      CommandSpec spec, List<String> words, List<String> operands) {
    OptionSpec pending = null;
    for (String word : words) {
      OptionSpec option = spec.optionsMap().get(word);
      if (pending == null && !word.startsWith("--")) {
        operands.add(word);
      }
      pending = option != null && option.arity().max() > 0 ? option : null;
    }
    return pending != null
        ? pending
        : spec.positionalParameters().stream()
            .filter(parameter -> parameter.index().contains(operands.size()))
            .findFirst()
            .orElse(null);
  }

  private Collection<String> choices(ArgSpec argument, List<String> operands) throws IOException {
    if (argument.type().isEnum()) {
      return Arrays.stream(argument.type().getEnumConstants())
          .map(constant -> constant.toString().toLowerCase(Locale.ROOT))
          .toList();
    }
    return switch (argument.paramLabel()) {
      case "COMMAND" -> commands();
      case "TABLE" -> read(NameLookup::tables);
      case "INDEX" -> read(NameLookup::tablesAndIndexes);
      case "SESSION" -> shell.state.sessions.names();
      case "DATABASE" -> shell.state.host.belfry().databases();
      case "CHANNEL" -> channels();
      case "SETTING" -> NameLookup.settings(shell.state.host.belfry());
      case "BUNDLE" -> shell.state.host.bundles().names();
      case "DEPLOYED" -> {
        Report deployed = shell.state.host.bundles().deployed();
        yield column(deployed, "bundle", row -> !"".equals(deployed.get(row, "bundle")));
      }
      case "MEMBER" ->
        shell
            .state
            .host
            .belfry()
            .management()
            .cluster()
            .map(cluster -> column(cluster.members(), "member", row -> true))
            .orElse(List.of());
      case "SLOT" -> column(plugins(), "slot", row -> true);
      case "PLUGIN" -> {
        Report plugins = plugins();
        yield column(plugins, "plugin", row -> operands.get(0).equals(plugins.get(row, "slot")));
      }
      default -> List.of();
    };
  }

  private List<String> commands() {
    List<String> names = new ArrayList<>(List.of("help", "exit"));
    Shell.getCommands(shell.session()).stream()
        .filter(name -> !name.contains(":_"))
        .forEach(names::add);
    return names;
  }

  /** A plain channel is known only while somebody listens to it. */
  private Collection<String> channels() {
    Report heard = shell.state.host.belfry().management().channels();
    Collection<String> names = new TreeSet<>(column(heard, "channel", row -> true));
    shell.state.sessions.current().database().channels().forEach(kept -> names.add(kept.name()));
    return names;
  }

  private Report plugins() {
    return shell.state.host.belfry().management().plugins();
  }

  private <T> T read(Function<ReadTransaction, T> lookUp) throws IOException {
    return shell.state.sessions.current().read(lookUp::apply);
  }

  private void completeFile(LineReader reader, ParsedLine line, List<Candidate> candidates) {
    new FilesCompleter(shell.session().currentDir()).complete(reader, line, candidates);
  }

  private static List<String> column(Report report, String column, IntPredicate rows) {
    return IntStream.range(0, report.rows().size())
        .filter(rows)
        .mapToObj(row -> String.valueOf(report.get(row, column)))
        .distinct()
        .toList();
  }

  private static void offer(Collection<String> words, List<Candidate> candidates) {
    words.forEach(word -> candidates.add(new Candidate(Values.escape(word))));
  }
}
