package dev.belfry.shell.command;

import dev.belfry.shell.output.RowSink;
import dev.belfry.shell.text.ShellFailure;
import dev.belfry.sql.session.LiveFeed;
import dev.belfry.sql.session.TypedRow;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code belfry:watch}. */
@Command(description = "Show a query's rows, and then how they change, until Ctrl-C.")
final class WatchCommand extends ShellCommand {

  @Parameters(index = "0", paramLabel = "QUERY", description = "One SELECT, in quotes.")
  String query = "";

  @Parameters(index = "1..*", paramLabel = "VALUE", description = "The values of its parameters.")
  List<String> values = new ArrayList<>();

  @Option(names = "--limit", paramLabel = "N", description = "Stop after this many syncs.")
  long limit = Long.MAX_VALUE;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "Stop when nothing has changed for this long.")
  String timeout = "";

  @Override
  public void run(Call call) throws IOException {
    if (limit < 1) {
      throw new ShellFailure("--limit cannot be " + limit);
    }
    Duration forEver = ChronoUnit.FOREVER.getDuration();
    Duration wait = timeout.isEmpty() ? forEver : NotifyCommands.Receiving.duration(timeout);
    try (LiveFeed feed = call.sessions().current().subscribe(query, values)) {
      LiveFeed.Change change = feed.poll(forEver); // first, so that a failure prints no empty table
      List<String> columns = new ArrayList<>(feed.columns());
      columns.add(0, "op");
      call.aside("Watching. Ctrl-C stops.");
      try (RowSink sink = call.rows(columns)) {
        for (long syncs = 1; change != null; change = syncs++ < limit ? feed.poll(wait) : null) {
          show("delete", change.deleted(), sink);
          show("insert", change.inserted(), sink);
          List<@Nullable String> sync = new ArrayList<>(Collections.nCopies(columns.size(), null));
          sync.set(0, "sync");
          sink.add(sync);
          sink.flush();
        }
      }
    }
  }

  private static void show(String op, List<TypedRow> rows, RowSink sink) throws IOException {
    for (TypedRow row : rows) {
      List<@Nullable Object> line = new ArrayList<>(List.of(op));
      for (int i = 0; i < row.values().size(); i++) {
        Object value = row.values().get(i);
        line.add(
            value instanceof Number || value instanceof Boolean
                ? value
                : row.texts().get(i));
      }
      sink.add(line);
    }
  }
}
