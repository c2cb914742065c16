package dev.belfry.shell.csv;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Loader;
import dev.belfry.api.Row;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.api.Type;
import dev.belfry.shell.csv.ColumnMapping.Field;
import dev.belfry.shell.text.ShellFailure;
import dev.belfry.shell.text.Values;
import dev.belfry.sql.api.ColumnParser;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Passes a file's rows to a loader, parsing each batch on a second thread while the last loads. */
final class RowFeed {
  private static final int BATCH_ROWS = 4096;
  private static final int BATCH_CHARS = 1 << 20;

  /** A row has shown that the sample did not tell the whole story. */
  static final class WrongGuess extends RuntimeException {
    private static final long serialVersionUID = 1;

    WrongGuess() {
      super(null, null, false, false);
    }
  }

  private record Parsed(Row row, long line) {}

  private final DataRows records;
  private final Table table;
  private final List<Field> fields;
  private final int[] columns;
  private final boolean surveyed;
  private final Row.Builder builder;

  /** By field, for those of custom types. */
  private final Map<Field, ColumnParser<?>> parsers;

  /** With {@code surveyed}, the mapping has seen every row, so a misfit is an error. */
  RowFeed(
      DataRows records,
      Table table,
      List<Field> fields,
      Map<Field, ColumnParser<?>> parsers,
      boolean surveyed) {
    this.parsers = parsers;
    this.records = records;
    this.table = table;
    this.fields = fields;
    this.surveyed = surveyed;
    columns = fields.stream().mapToInt(field -> table.position(field.name)).toArray();
    builder = table.row();
  }

  void into(Loader loader, Runnable afterBatch) throws IOException {
    ExecutorService parser = Executors.newSingleThreadExecutor(task -> {
      Thread thread = new Thread(task, "belfry-import");
      thread.setDaemon(true);
      return thread;
    });
    try {
      Future<List<Parsed>> next = parser.submit(this::parseBatch);
      for (List<Parsed> batch = await(next); !batch.isEmpty(); batch = await(next)) {
        next = parser.submit(this::parseBatch);
        batch.forEach(parsed -> load(loader, parsed));
        ShellFailure.checkCancelled();
        afterBatch.run();
      }
    } finally {
      parser.shutdownNow();
    }
  }

  private void load(Loader loader, Parsed parsed) {
    try {
      loader.add(parsed.row());
    } catch (BelfryException e) {
      boolean aboutTheRow = e.code().startsWith("22")
          || e.code().equals(SqlState.NOT_NULL_VIOLATION)
          || e.code().equals(SqlState.LIMIT_EXCEEDED);
      throw aboutTheRow ? records.failure(parsed.line(), e.getMessage(), e) : e;
    }
  }

  private List<Parsed> parseBatch() throws IOException {
    List<Parsed> batch = new ArrayList<>(BATCH_ROWS);
    long chars = 0;
    while (batch.size() < BATCH_ROWS && chars < BATCH_CHARS && records.next()) {
      try {
        for (int i = 0; i < columns.length; i++) {
          Field field = fields.get(i);
          String text = records.get(field.position);
          builder.set(columns[i], text == null ? null : parse(field, text));
          chars += text == null ? 1 : text.length();
        }
      } catch (BelfryException e) {
        throw records.failure(records.line(), e.getMessage(), e);
      }
      batch.add(new Parsed(builder.build(), records.line()));
    }
    return batch;
  }

  private @Nullable Object parse(Field field, String text) {
    if (field.format.type() == Type.TEXT) {
      return text;
    }
    if (field.format.type() == Type.CUSTOM) {
      return requireNonNull(parsers.get(field)).parse(text);
    }
    Object value = field.format.parse(text);
    if (value == null && Values.strip(text).isEmpty()) {
      return null;
    }
    if (!surveyed
        && (value == null
            || (field.guessed && records.isMarkedAsText(field.position))
            || (!field.survey.hasConvention()
                && ColumnSurvey.dependsOnConvention(field.format, text)))) {
      throw new WrongGuess();
    }
    if (value == null) {
      throw records.failure(records.line(), Values.misfit(table.column(field.name), text), null);
    }
    return value;
  }

  private static List<Parsed> await(Future<List<Parsed>> batch) throws IOException {
    try {
      return batch.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("cancelled");
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IOException failure) {
        throw failure;
      }
      if (e.getCause() instanceof RuntimeException failure) {
        throw failure;
      }
      throw new ShellFailure("the import failed: " + e.getCause(), e);
    }
  }
}
