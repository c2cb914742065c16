package dev.belfry.shell.command;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import dev.belfry.api.Column;
import dev.belfry.api.Condition;
import dev.belfry.api.Condition.Operator;
import dev.belfry.api.ReadTransaction;
import dev.belfry.api.Scan;
import dev.belfry.api.Table;
import dev.belfry.api.Type;
import dev.belfry.shell.text.Notation;
import dev.belfry.shell.text.ShellFailure;
import dev.belfry.shell.text.Values;
import dev.belfry.sql.api.ColumnParser;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads conditions, in a syntax that has none of the characters that a shell acts on. */
record Conditions(ReadTransaction transaction) {
  static final String HELP = "%nConditions, all of which a row must pass:%n"
      + "  origin=SFO,JFK            one of these values; 'name=\"Smith, J\"' holds a comma%n"
      + "  delay:ge=15               also :gt, :le and :lt; in quotes, 'delay>=15'%n"
      + "  origin:prefix=S           text or bytes that begin so%n"
      + "  gate:null  gate:notnull%n"
      + "  origin,id:gt=SFO,1200     the rows after this one, for paging";

  private static final Pattern CONDITION = Pattern.compile(
      "(.+?)\\s*(?:(:(?:gt|ge|lt|le|prefix)=|[<>]=?|=)(.*)|(:null|:notnull))", Pattern.DOTALL);

  Scan apply(Scan scan, List<String> conditions) {
    Scan narrowed = scan;
    for (String condition : conditions) {
      narrowed = narrowed.where(parse(scan.index().table(), condition));
    }
    return narrowed;
  }

  private Condition parse(Table table, String text) {
    Matcher parts = CONDITION.matcher(text);
    if (!parts.matches() || text.matches("[^=]*(!=|<>|:[a-z]+(?<!:gt|:ge|:lt|:le|:prefix)=).*")) {
      throw new ShellFailure(
          Values.quote(text)
              + " is not a condition. Write COLUMN=A,B, COLUMN:ge=A (or gt, le, lt, prefix), COLUMN:null or COLUMN:notnull.");
    }
    String name = parts.group(1);
    if (parts.group(4) != null) {
      Column<?> column = NameLookup.column(table, name);
      return parts.group(4).equals(":null") ? column.isNull() : column.isNotNull();
    }
    Operator operator = operator(parts.group(2));
    String operand = parts.group(3);
    if (name.contains(",") && table.findColumn(name).isEmpty()) {
      return compareRows(
          NameLookup.columns(table, List.of(name.split(",", -1))), operator, split(operand));
    }
    Column<?> column = NameLookup.column(table, name);
    List<String> operands = operator == Operator.EQUAL ? split(operand) : List.of(operand);
    return Condition.any(
        column, operator, operands.stream().map(value -> operand(column, value)).toList());
  }

  private Condition compareRows(List<Column<?>> columns, Operator operator, List<String> texts) {
    List<Object> operands = new ArrayList<>(texts);
    for (int i = 0; i < Math.min(columns.size(), texts.size()); i++) {
      operands.set(i, operand(columns.get(i), texts.get(i)));
    }
    return Condition.row(columns, operator, operands);
  }

  /** A number may be compared with a column that could not hold it. */
  private Object operand(Column<?> column, String text) {
    if (column.type() == Type.CUSTOM) {
      return ColumnParser.of(transaction, column).parseOperand(text);
    }
    boolean whole = column.type().isInteger();
    Object wider = whole && Values.parse(column.type(), text, Notation.PLAIN) == null
        ? Values.parse(Type.NUMERIC, text, Notation.PLAIN)
        : null;
    return wider == null ? Values.parse(column, text) : wider;
  }

  private static Operator operator(String symbol) {
    return switch (symbol) {
      case ":gt=", ">" -> Operator.ABOVE;
      case ":ge=", ">=" -> Operator.AT_LEAST;
      case ":lt=", "<" -> Operator.BELOW;
      case ":le=", "<=" -> Operator.AT_MOST;
      case ":prefix=" -> Operator.STARTS_WITH;
      default -> Operator.EQUAL;
    };
  }

  private static List<String> split(String list) {
    if (list.indexOf('"') < 0) {
      return List.of(list.split(",", -1));
    }
    try {
      return CsvReader.builder()
          .allowUnclosedQuote(false)
          .ofSingleCsvRecord(
              CsvRecordHandler.of(limits -> limits.maxFields(Condition.MAX_OPERANDS)), list)
          .getFields();
    } catch (CsvParseException e) {
      throw new ShellFailure("the quotes in the list " + Values.quote(list) + " do not pair up", e);
    }
  }
}
