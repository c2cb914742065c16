package dev.belfry.shell.csv;

import static dev.belfry.shell.csv.ColumnNames.isSame;
import static dev.belfry.shell.csv.ColumnNames.match;

import dev.belfry.api.Column;
import dev.belfry.api.Table;
import dev.belfry.api.Type;
import dev.belfry.shell.csv.ColumnSurvey.SampleValue;
import dev.belfry.shell.text.ShellFailure;
import dev.belfry.shell.text.Suggestions;
import dev.belfry.shell.text.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides, from the rows that it is shown, which field goes into which column and how. */
final class ColumnMapping {
  /** One field of the file. */
  static final class Field {
    final int position;
    final String name;
    final boolean unnamed;
    final boolean guessed;
    final ColumnSurvey survey;
    ValueFormat format = ValueFormat.TEXT;

    private Field(
        int position, String name, boolean unnamed, @Nullable Type known, ImportOptions options) {
      this.position = position;
      this.name = name;
      this.unnamed = unnamed;
      this.guessed = known == null;
      this.survey = new ColumnSurvey(known, options);
      if (guessed && SerialDates.isSuggestedBy(name)) {
        survey.suspectSerialDates();
      }
    }

    /** What was found out about it, in words. */
    String remark() {
      if (format.type() == Type.TEXT) {
        return survey.remarkOnText();
      }
      if (format.serial()) {
        return "spreadsheet serial dates, in the 1900 system";
      }
      Optional<SampleValue> serial = survey.serialDate();
      if (format.isNumber() && serial.isPresent()) {
        return "if %s is a spreadsheet's date, give --type %s:%s"
            .formatted(serial.get(), name, format.type() == Type.NUMERIC ? "timestamp" : "date");
      }
      boolean usual = format.isNumber() && format.convention().equals(".") && !survey.sawComma();
      return survey.hasConvention() && !usual ? format.describe() : "";
    }
  }

  private final String file;
  private final FileLayout layout;
  private final ImportOptions options;
  private final @Nullable Table existing;
  private final List<Field> fields = new ArrayList<>();
  private long rows;

  ColumnMapping(String file, FileLayout layout, ImportOptions options, @Nullable Table existing) {
    this.file = file;
    this.layout = layout;
    this.options = options;
    this.existing = existing;
    List<String> names = ColumnNames.of(layout, hasHeader(), existing);
    for (String named : Stream.concat(options.types().keySet().stream(), options.ignored().stream())
        .toList()) {
      require(named, names);
    }
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      if (options.ignored().stream().noneMatch(ignored -> isSame(ignored, name))) {
        addField(i, name);
      }
    }
  }

  void see(DataRows records) {
    rows++;
    for (Field field : fields) {
      String text = records.get(field.position);
      if (text != null) {
        field.survey.see(text, records.isMarkedAsText(field.position), records.line());
      }
    }
  }

  /** Whether the rest of the file could settle something that a load would not notice. */
  boolean needsMoreRows() {
    return fields.stream()
        .anyMatch(field -> field.survey.doubt().isPresent()
            || field.survey.isOnlyPointGroups()
            || (field.guessed && field.survey.isEmpty()));
  }

  /** The fields to load, each with its format. Fails where the file leaves a doubt. */
  List<Field> decide() {
    checkHeader();
    List<Field> loaded = new ArrayList<>();
    for (Field field : fields) {
      if (field.unnamed && field.survey.isEmpty() && (existing != null || isTrailing(field))) {
        continue;
      }
      if (field.unnamed && existing != null && field.guessed) {
        throw unknownColumn(existing, field.name);
      }
      field.format = choose(field);
      loaded.add(field);
    }
    if (loaded.isEmpty()) {
      throw new ShellFailure("no column of " + file + " is left to import");
    }
    return loaded;
  }

  /** The name among {@code names} that a user's name stands for. */
  String require(String typed, List<String> names) {
    return match(typed, names)
        .orElseThrow(() -> new ShellFailure("%s has no column %s.%s"
            .formatted(file, Values.quote(typed), Suggestions.nearest(typed, names))));
  }

  private void addField(int position, String name) {
    boolean unnamed = hasHeader() && layout.header().get(position).isEmpty();
    Optional<Column<?>> column = existing == null
        ? Optional.empty()
        : match(name, ColumnNames.of(existing)).map(existing::column);
    if (existing != null && column.isEmpty() && !unnamed) {
      throw unknownColumn(existing, name);
    }
    String target = column.map(Column::name).orElse(name);
    if (fields.stream().anyMatch(field -> field.name.equals(target))) {
      throw new ShellFailure("%s has two columns for %s".formatted(file, Values.quote(target)));
    }
    Optional<Type> given = options.types().keySet().stream()
        .filter(typed -> isSame(typed, name))
        .findAny()
        .map(options.types()::get);
    Type known = column.map(Column::type).or(() -> given).orElse(null);
    Field field = new Field(position, target, unnamed, known, options);
    given.filter(type -> type == known).ifPresent(field.survey::allowSerialDates);
    fields.add(field);
  }

  private ShellFailure unknownColumn(Table table, String name) {
    return new ShellFailure("table \"%s\" has no column %s. Leave it out with --ignore.%s"
        .formatted(
            table.name(), Values.quote(name), Suggestions.nearest(name, ColumnNames.of(table))));
  }

  private ValueFormat choose(Field field) {
    ColumnSurvey survey = field.survey;
    ValueFormat best = survey.best(null);
    List<String> elsewhere = fields.stream()
        .flatMap(other -> other.survey.evidence().stream())
        .filter(best::rivals)
        .map(ValueFormat::convention)
        .distinct()
        .toList();
    boolean european = layout.separator() == ';';
    if (survey.isOnlyPointGroups()
        && options.decimalMark() == null
        && !elsewhere.equals(List.of(","))) {
      return ValueFormat.TEXT;
    }
    SampleValue doubt = survey.doubt().orElse(null);
    if (doubt == null) {
      return best;
    }
    if (elsewhere.size() == 1) {
      return survey.best(elsewhere.get(0));
    }
    if (best.isNumber() && !survey.sawComma() && !european && elsewhere.isEmpty()) {
      return survey.best(".");
    }
    throw new ShellFailure("line %d of %s: %s in column \"%s\" can be read in two ways. Give %s."
        .formatted(
            doubt.line(),
            file,
            Values.quote(doubt.text()),
            field.name,
            best.isNumber()
                ? "--decimal point or --decimal comma"
                : "--date-order dmy or --date-order mdy"));
  }

  /** Refuses to take a row of data for the header. Years are common as names, so they pass. */
  private void checkHeader() {
    if (options.header() != null || existing != null) {
      return;
    }
    List<Field> typed = fields.stream()
        .filter(field -> !field.unnamed
            && !field.survey.isEmpty()
            && field.survey.best(null).type() != Type.TEXT)
        .toList();
    boolean looksLikeData = !typed.isEmpty()
        && typed.stream().allMatch(field -> field.survey.takes(layout.header().get(field.position)))
        && !typed.stream().allMatch(field -> field.name.matches("(19|20)\\d\\d"));
    if (looksLikeData && rows > 0) {
      throw new ShellFailure(
          "line %d of %s looks like data, not like a header. Give --no-header, --header or --separator."
              .formatted(layout.skippedLines() + 1, file));
    }
  }

  private boolean isTrailing(Field field) {
    return layout.header().stream().skip(field.position).allMatch(String::isEmpty);
  }

  private boolean hasHeader() {
    return !Boolean.FALSE.equals(options.header());
  }
}
