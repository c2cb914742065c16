package dev.belfry.shell.command;

import dev.belfry.api.Aggregate;
import dev.belfry.api.Column;
import dev.belfry.api.Cursor;
import dev.belfry.api.Explanation;
import dev.belfry.api.Group;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Scan;
import dev.belfry.api.Table;
import dev.belfry.shell.output.RowSink;
import dev.belfry.shell.text.ShellFailure;
import dev.belfry.shell.text.Values;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code index:scan} and {@code index:explain}. */
final class ScanCommands {
  private ScanCommands() {}

  /** Passes a scan's rows to a sink, and returns their number. */
  static long copy(ReadTransaction transaction, Scan scan, RowSink sink) throws IOException {
    int width = scan.columns().size();
    long rows = 0;
    try (Cursor cursor = transaction.scan(scan)) {
      for (; cursor.next(); rows++) {
        ShellFailure.checkCancelled();
        List<@Nullable Object> row = new ArrayList<>(width);
        for (int i = 0; i < width; i++) {
          row.add(cursor.get(i));
        }
        sink.add(row);
      }
    }
    return rows;
  }

  /** The arguments that describe a scan. */
  @Command(footer = Conditions.HELP)
  abstract static class Scanning extends ShellCommand {
    @Parameters(
        index = "0",
        paramLabel = "INDEX",
        description = "An index, or a table to read by its primary key.")
    String index = "";

    @Parameters(index = "1..*", paramLabel = "CONDITION", description = "See below.")
    List<String> conditions = new ArrayList<>();

    @Option(
        names = "--columns",
        split = ",",
        paramLabel = "COLUMN",
        description = "The columns to read.")
    List<String> columns = new ArrayList<>();

    @Option(names = "--limit", paramLabel = "N", description = "Stop after this many rows.")
    long limit = Long.MAX_VALUE;

    @Option(names = "--backward", description = "Read against the index's order.")
    boolean backward;

    @Option(names = "--unordered", description = "Let rows come in any order.")
    boolean unordered;

    @Option(
        names = "--workers",
        paramLabel = "N",
        description = "Use this many workers. By default the size decides.")
    int workers;

    @Option(names = "--count", description = "Count the rows instead of showing them.")
    boolean count;

    @Option(names = "--sum", split = ",", paramLabel = "COLUMN", description = "Add up a column.")
    List<String> sums = new ArrayList<>();

    @Option(names = "--avg", split = ",", paramLabel = "COLUMN", description = "Average a column.")
    List<String> averages = new ArrayList<>();

    @Option(
        names = "--min",
        split = ",",
        paramLabel = "COLUMN",
        description = "Find the smallest value.")
    List<String> minimums = new ArrayList<>();

    @Option(
        names = "--max",
        split = ",",
        paramLabel = "COLUMN",
        description = "Find the largest value.")
    List<String> maximums = new ArrayList<>();

    @Option(
        names = "--by",
        split = ",",
        paramLabel = "COLUMN",
        description = "Give the totals for each group.")
    List<String> groups = new ArrayList<>();

    boolean aggregates() {
      return count || !aggregatedColumns().isEmpty();
    }

    Scan scan(ReadTransaction transaction) {
      Scan scan = new Conditions(transaction)
          .apply(Scan.of(NameLookup.scannable(transaction, index)), conditions)
          .limit(limit)
          .parallel(workers);
      if (aggregates() && !columns.isEmpty()) {
        throw new ShellFailure("--columns does not go with totals. Group them with --by.");
      }
      if (aggregates() || !columns.isEmpty()) {
        scan = scan.select(
            NameLookup.columns(scan.index().table(), aggregates() ? aggregatedColumns() : columns));
      }
      scan = backward ? scan.backward() : scan;
      return unordered || (aggregates() && limit == Long.MAX_VALUE) ? scan.unordered() : scan;
    }

    private List<String> aggregatedColumns() {
      return Stream.of(groups, sums, averages, minimums, maximums)
          .flatMap(List::stream)
          .distinct()
          .toList();
    }
  }

  @Command(description = "Show the rows that pass some conditions, or their totals.")
  static final class Rows extends Scanning {
    private final List<String> headings = new ArrayList<>();
    private final List<Aggregate<?>> totals = new ArrayList<>();

    @Override
    public void run(Call call) throws IOException {
      call.sessions().current().read(transaction -> {
        Scan scan = scan(transaction);
        if (aggregates()) {
          showTotals(call, transaction, scan);
        } else {
          showRows(call, transaction, scan);
        }
        return scan;
      });
    }

    private static void showRows(Call call, ReadTransaction transaction, Scan scan)
        throws IOException {
      RowSink sink = call.rows(NameLookup.of(scan.columns()));
      long rows = copy(transaction, scan, sink);
      sink.close();
      call.aside("(" + Values.count(rows, "row") + ")");
    }

    private void showTotals(Call call, ReadTransaction transaction, Scan scan) throws IOException {
      Table table = scan.index().table();
      headings.addAll(groups);
      if (count) {
        headings.add("count");
        totals.add(Aggregate.count());
      }
      add("sum", sums, table, Aggregate::sum);
      add("avg", averages, table, Aggregate::avg);
      add("min", minimums, table, Aggregate::min);
      add("max", maximums, table, Aggregate::max);
      if (groups.isEmpty()) {
        call.values(headings, transaction.aggregate(scan, totals).values());
        return;
      }
      List<List<@Nullable Object>> rows =
          transaction.group(scan, NameLookup.columns(table, groups), totals).stream()
              .map(Group::values)
              .sorted(this::compareGroups)
              .toList();
      try (RowSink sink = call.rows(headings)) {
        for (List<@Nullable Object> row : rows) {
          sink.add(row);
        }
      }
    }

    private void add(
        String function, List<String> names, Table table, Function<Column<?>, Aggregate<?>> total) {
      for (String name : names) {
        headings.add(function + "_" + name);
        totals.add(total.apply(NameLookup.column(table, name)));
      }
    }

    private int compareGroups(List<@Nullable Object> one, List<@Nullable Object> other) {
      int order = 0;
      for (int i = 0; order == 0 && i < groups.size(); i++) {
        order = Comparator.nullsLast(Rows::compareValues).compare(one.get(i), other.get(i));
      }
      return order;
    }

    @SuppressWarnings("unchecked") // both are of one column
    private static int compareValues(Object one, Object other) {
      return one instanceof Comparable<?> comparable
          ? ((Comparable<Object>) comparable).compareTo(other)
          : Values.print(one).compareTo(Values.print(other));
    }
  }

  @Command(description = "Run a scan and show what it did, with each worker's share.")
  static final class Explain extends Scanning {
    @Override
    public void run(Call call) throws IOException {
      Explanation explanation =
          call.sessions().current().read(transaction -> transaction.explain(scan(transaction)));
      call.showUpright(explanation.summary());
      call.aside("");
      call.show(explanation.workers());
    }
  }
}
