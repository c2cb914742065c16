package dev.belfry.shell.csv;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Column;
import dev.belfry.api.Loader;
import dev.belfry.api.Report;
import dev.belfry.api.Savepoint;
import dev.belfry.api.SqlState;
import dev.belfry.api.Table;
import dev.belfry.api.Type;
import dev.belfry.api.WriteTransaction;
import dev.belfry.shell.csv.ColumnMapping.Field;
import dev.belfry.shell.output.ProgressBar;
import dev.belfry.shell.text.ShellFailure;
import dev.belfry.shell.text.TableNames;
import dev.belfry.shell.text.Values;
import dev.belfry.sql.api.ColumnParser;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** Loads one file into a new or an existing table, all of it or none. */
public final class Importer {
  private static final int SAMPLE_ROWS = 2000;
  private static final String USUAL_KEY = "id";
  private static final Set<String> NOT_A_KEY =
      Set.of(SqlState.UNIQUE_VIOLATION, SqlState.NOT_NULL_VIOLATION, SqlState.LIMIT_EXCEEDED);

  /**
   * What an import did.
   *
   * @param columns the name and type of each column that was filled, and how it was read
   * @param notes what else was found out about the file
   */
  public record Outcome(long rows, boolean created, Report columns, List<String> notes) {}

  private final ImportFile source;
  private final ImportOptions options;
  private final ProgressBar progress;

  /** Whether to survey every row before loading. */
  private boolean thorough;

  private boolean encodingSurveyed;
  private boolean mayGuessKey = true;
  private boolean guessedKey;

  /** An import of this source. */
  public Importer(ImportFile source, ImportOptions options, ProgressBar progress) {
    this.source = source;
    this.options = options;
    this.progress = progress;
  }

  /** Runs it. After a failure the transaction is as it was before. */
  public Outcome into(WriteTransaction transaction, String table) throws IOException {
    try {
      Charset encoding =
          options.encoding() == null ? source.detectEncoding(false) : options.encoding();
      while (true) {
        try {
          return attempt(transaction, table, encoding);
        } catch (CharacterCodingException e) {
          if (options.encoding() != null || encodingSurveyed) {
            throw source.notValid(encoding);
          }
          encodingSurveyed = true;
          encoding = source.detectEncoding(true);
        } catch (RowFeed.WrongGuess e) {
          thorough = true;
        } catch (BelfryException | ShellFailure e) {
          Throwable cause = e instanceof ShellFailure ? e.getCause() : e;
          if (!guessedKey
              || !(cause instanceof BelfryException refusal
                  && NOT_A_KEY.contains(refusal.code()))) {
            throw e;
          }
          mayGuessKey = false;
        }
      }
    } catch (ZipException | EOFException e) {
      throw new ShellFailure(source.name() + " is a damaged or cut-off gzip file", e);
    }
  }

  private Outcome attempt(WriteTransaction transaction, String name, Charset encoding)
      throws IOException {
    guessedKey = false;
    Savepoint before = transaction.savepoint();
    Outcome outcome;
    try {
      outcome = load(transaction, name, FileLayout.detect(source, encoding, options));
    } catch (IOException | RuntimeException e) {
      before.rollback();
      before.release();
      if (e instanceof UncheckedIOException unchecked) {
        throw Objects.requireNonNull(unchecked.getCause());
      }
      throw e;
    }
    before.release();
    return outcome;
  }

  private Outcome load(WriteTransaction transaction, String name, FileLayout layout)
      throws IOException {
    Table existing =
        transaction.findTable(TableNames.lookupName(transaction, name)).orElse(null);
    ColumnMapping mapping = new ColumnMapping(source.name(), layout, options, existing);
    boolean surveyed = survey(mapping, layout);
    List<Field> fields = mapping.decide();
    Table table = existing == null
        ? define(TableNames.newTable(transaction, name), mapping, fields)
        : existing;
    if (existing == null) {
      transaction.create(table);
    } else {
      checkAgreement(existing, mapping);
    }
    IdentityHashMap<Field, ColumnParser<?>> parsers = new IdentityHashMap<>();
    for (Field field : fields) {
      if (field.format.type() == Type.CUSTOM) {
        parsers.put(field, ColumnParser.of(transaction, table.column(field.name)));
      }
    }
    try (DataRows records = new DataRows(source, layout, options);
        Loader loader = transaction.load(table)) {
      new RowFeed(records, table, fields, parsers, surveyed)
          .into(loader, () -> progress.show("reading", source.share()));
      progress.show("building the table", 1);
      long rows = loader.finish();
      return new Outcome(
          rows,
          existing == null,
          describe(table, fields),
          notes(layout, records, existing, fields));
    }
  }

  /** Shows rows to the mapping, and returns whether they were all. */
  private boolean survey(ColumnMapping mapping, FileLayout layout) throws IOException {
    try (DataRows records = new DataRows(source, layout, options)) {
      for (long rows = 1; records.next(); rows++) {
        mapping.see(records);
        if (rows % SAMPLE_ROWS == 0) {
          if (!thorough && !mapping.needsMoreRows()) {
            return false;
          }
          ShellFailure.checkCancelled();
          progress.show("finding the types", source.share());
        }
      }
      return true;
    }
  }

  private Table define(Table.Builder table, ColumnMapping mapping, List<Field> fields) {
    List<String> names = fields.stream().map(field -> field.name).toList();
    List<Column<Object>> columns =
        fields.stream().map(field -> Column.of(field.name, field.format.type())).toList();
    guessedKey = options.key() == null && mayGuessKey && names.contains(USUAL_KEY);
    List<String> key =
        options.key() == null ? (guessedKey ? List.of(USUAL_KEY) : List.of()) : options.key();
    return table
        .columns(columns)
        .primaryKey(key.stream()
            .map(typed -> columns.get(names.indexOf(mapping.require(typed, names))))
            .toList())
        .build();
  }

  /** Options that define a table may be repeated for an append, but cannot change it. */
  private void checkAgreement(Table existing, ColumnMapping mapping) {
    List<String> names = ColumnNames.of(existing);
    boolean sameTypes = options.types().entrySet().stream()
        .allMatch(type ->
            existing.column(mapping.require(type.getKey(), names)).type() == type.getValue());
    boolean sameKey = options.key() == null
        || options.key().stream()
            .map(typed -> existing.column(mapping.require(typed, names)))
            .toList()
            .equals(existing.primaryKey());
    if (!sameTypes || !sameKey) {
      throw new ShellFailure("table \"%s\" exists, and %s cannot change it"
          .formatted(existing.name(), sameTypes ? "--key" : "--type"));
    }
  }

  private static Report describe(Table table, List<Field> fields) {
    Report.Builder report = Report.builder("column", "type", "note");
    for (Field field : fields) {
      Column<?> column = table.column(field.name);
      String note = Stream.of(
              table.primaryKey().contains(column) ? "primary key" : "", field.remark())
          .filter(part -> !part.isEmpty())
          .collect(Collectors.joining("; "));
      report.row(column.name(), column.typeName(), note.isEmpty() ? null : note);
    }
    return report.build();
  }

  private List<String> notes(
      FileLayout layout, DataRows records, @Nullable Table existing, List<Field> fields) {
    List<String> notes = new ArrayList<>(layout.oddities());
    if (records.repeatedHeaders() > 0) {
      notes.add(Values.count(records.repeatedHeaders(), "repeat") + " of the header left out");
    }
    if (records.unitsLine() > 0) {
      notes.add("line %d has no numbers, unlike the next; if it holds units, give --skip-line %<d"
          .formatted(records.unitsLine()));
    }
    if (records.guardedLine() > 0) {
      notes.add("apostrophes before formulas taken off, first on line %d (--no-formula-guard)"
          .formatted(records.guardedLine()));
    }
    if (!mayGuessKey) {
      notes.add(
          "column \"id\" has repeats, gaps or very long values, so there is no primary key (--key)");
    }
    if (existing != null) {
      existing.columns().stream()
          .filter(column -> fields.stream().noneMatch(field -> field.name.equals(column.name())))
          .forEach(column ->
              notes.add("no column \"%s\", so it gets its default".formatted(column.name())));
    }
    return notes;
  }
}
