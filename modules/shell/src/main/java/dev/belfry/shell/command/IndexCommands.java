package dev.belfry.shell.command;

import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.Report;
import dev.belfry.api.SortKey;
import dev.belfry.api.Table;
import dev.belfry.shell.output.ProgressBar;
import dev.belfry.shell.output.RowSink;
import dev.belfry.shell.text.ShellFailure;
import dev.belfry.shell.text.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code index:} commands that do not scan. */
final class IndexCommands {
  private IndexCommands() {}

  @Command(
      description = "Build an index over a table's rows.",
      footer =
          "%nExample: index:create by_route flights origin,destination,departed:desc --include delay")
  static final class Create extends ShellCommand {
    @Parameters(index = "0", paramLabel = "NAME", description = "The new index.")
    String name = "";

    @Parameters(index = "1", paramLabel = "TABLE", description = "The table.")
    String table = "";

    @Parameters(
        index = "2..*",
        arity = "1..*",
        split = ",",
        paramLabel = "COLUMN",
        description =
            "The keys. Each may end in :asc or :desc, and in :nulls-first or :nulls-last.")
    List<String> keys = new ArrayList<>();

    @Option(
        names = "--include",
        split = ",",
        paramLabel = "COLUMN",
        description = "Store these too, so that scans need not visit the table.")
    List<String> included = new ArrayList<>();

    @Option(names = "--unique", description = "Refuse two rows with equal keys.")
    boolean unique;

    @Override
    public void run(Call call) throws IOException {
      Index created = call.sessions().current().write(transaction -> {
        Table indexed = NameLookup.table(transaction, table);
        Index.Builder builder = Index.builder(name, indexed);
        keys.forEach(key -> builder.key(sortKey(indexed, key)));
        NameLookup.columns(indexed, included).forEach(builder::include);
        Index index = (unique ? builder.unique() : builder).build();
        transaction.create(index);
        return index;
      });
      call.say("Created index " + created + ".");
    }

    private static SortKey sortKey(Table table, String key) {
      int colon = key.lastIndexOf(':');
      if (colon < 0 || table.findColumn(key).isPresent()) {
        return NameLookup.column(table, key).asc();
      }
      SortKey base = sortKey(table, key.substring(0, colon));
      Column<?> column = base.column();
      boolean bare = column.name().length() == colon;
      String word = key.substring(colon + 1);
      if (bare && (word.equals("asc") || word.equals("desc"))) {
        return word.equals("asc") ? column.asc() : column.desc();
      }
      return switch (word) {
        case "nulls-first" -> base.nullsFirst();
        case "nulls-last" -> base.nullsLast();
        default ->
          throw new ShellFailure(Values.quote(key)
              + " is not a key. Write COLUMN[:asc|:desc][:nulls-first|:nulls-last].");
      };
    }
  }

  @Command(description = "Remove an index.")
  static final class Drop extends ShellCommand {
    @Parameters(paramLabel = "INDEX", description = "The index.")
    String name = "";

    @Override
    public void run(Call call) throws IOException {
      call.sessions().current().write(transaction -> {
        transaction.drop(NameLookup.index(transaction, name));
        return name;
      });
      call.say("Dropped index " + name + ".");
    }
  }

  /** A command on one index, a table's indexes, or all. */
  abstract static class OnIndexes extends ShellCommand {
    @Parameters(
        arity = "0..1",
        paramLabel = "INDEX",
        description = "An index, or a table for all of its. By default, every index.")
    @Nullable
    String name;
  }

  @Command(description = "Show the entries, height and size of indexes.")
  static final class Stats extends OnIndexes {
    @Override
    public void run(Call call) throws IOException {
      List<Report> reports = call.sessions()
          .current()
          .read(transaction -> NameLookup.indexes(transaction, name).stream()
              .map(transaction::statistics)
              .toList());
      try (RowSink sink =
          call.rows(reports.isEmpty() ? List.of("index") : reports.get(0).columns())) {
        for (Report report : reports) {
          sink.add(report.rows().get(0));
        }
      }
    }
  }

  @Command(description = "Verify order, links, checksums, and each index against its table.")
  static final class Check extends OnIndexes {
    private int faults;

    @Override
    public void run(Call call) throws IOException {
      call.show(call.sessions().current().read(transaction -> {
        Report.Builder report = Report.builder("index", "result");
        List<Index> indexes = NameLookup.indexes(transaction, name);
        try (ProgressBar progress = call.progress()) {
          for (int i = 0; i < indexes.size(); i++) {
            String checked = indexes.get(i).name();
            progress.show("checking " + Values.escape(checked), (double) i / indexes.size());
            List<String> found = transaction.check(indexes.get(i));
            faults += found.size();
            (found.isEmpty() ? List.of("sound") : found)
                .forEach(result -> report.row(checked, result));
          }
        }
        return report.build();
      }));
      if (faults > 0) {
        throw new ShellFailure("found " + Values.count(faults, "fault"));
      }
    }
  }
}
