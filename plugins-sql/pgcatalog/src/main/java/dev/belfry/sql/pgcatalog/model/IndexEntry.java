package dev.belfry.sql.pgcatalog.model;

import static dev.belfry.sql.spi.type.Identifiers.spelled;
import static java.util.stream.Collectors.joining;

import dev.belfry.api.CatalogObject;
import dev.belfry.api.Column;
import dev.belfry.api.Index;
import dev.belfry.api.SortKey;
import dev.belfry.sql.catalog.PrintedSql;
import dev.belfry.sql.catalog.RuleDefinition;
import dev.belfry.sql.catalog.StoredExpression;
import dev.belfry.sql.catalog.TableRule;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** An index. Its expressions and its condition are hidden columns of its table. */
public final class IndexEntry extends RelationEntry {
  private static final java.util.regex.Pattern CALL =
      java.util.regex.Pattern.compile("(?s)[\\w.\"]+\\(.*\\)");

  private final TableEntry table;
  private final Index index;

  IndexEntry(TableEntry table, CatalogObject object, Index index) {
    super(table.inventory, object);
    this.table = table;
    this.index = index;
  }

  public TableEntry table() {
    return table;
  }

  public Index index() {
    return index;
  }

  @Override
  public char kind() {
    return table.kind() == 'p' ? 'I' : 'i';
  }

  @Override
  List<ColumnEntry> describeColumns() {
    List<RowType.Field> fields = new ArrayList<>();
    for (int number : index.keys().isEmpty() ? allColumns() : List.<Integer>of()) {
      fields.add(table
          .column(number)
          .map(column -> new RowType.Field(column.name(), column.type(), column.modifier()))
          .orElse(new RowType.Field("expr", Types.TEXT)));
    }
    for (Column<?> column : stored()) {
      SqlType type = inventory.catalog().typeOf(column);
      String name = expressionOf(column)
          .map(PrintedSql::pretty)
          .map(text -> CALL.matcher(text).matches() ? text.substring(0, text.indexOf('(')) : "expr")
          .orElse(column.name());
      fields.add(new RowType.Field(name, type, type.modifierOf(column)));
    }
    return columnsOf(fields, name -> false);
  }

  public String method() {
    return written().map(RuleDefinition.IndexMethod::method).orElse("btree");
  }

  /** The constraint that it serves, unless it is the engine's primary key. */
  public Optional<RuleDefinition.Key> key() {
    return table.rules().stream()
        .map(TableRule::definition)
        .filter(RuleDefinition.Key.class::isInstance)
        .map(RuleDefinition.Key.class::cast)
        .filter(key -> key.indexOid() == oid())
        .findAny();
  }

  public boolean isPrimary() {
    return index.isPrimary() || key().filter(RuleDefinition.Key::isPrimary).isPresent();
  }

  public boolean isUnique() {
    return index.isUnique() || key().isPresent();
  }

  public boolean takesNullsForEqual() {
    return index.areNullsEqual();
  }

  /** The numbers of its table's columns, with 0 for an expression. */
  public List<Integer> allColumns() {
    return index.keys().isEmpty()
        ? writtenKeys().stream().map(this::numberOfPlain).toList()
        : stored().stream().map(column -> Math.max(0, table.numberOf(column))).toList();
  }

  public List<Integer> keyColumns() {
    return index.keys().isEmpty()
        ? allColumns()
        : allColumns().subList(0, index.keys().size());
  }

  public List<TypeEntry> keyTypes() {
    return index.keys().stream()
        .map(key -> inventory.describe(inventory.catalog().typeOf(key.column())))
        .toList();
  }

  public Optional<PrintedSql> expressions() {
    return Optional.of(
            stored().stream().flatMap(column -> expressionOf(column).stream()).toList())
        .filter(all -> !all.isEmpty())
        .map(PrintedSql::joining);
  }

  public Optional<PrintedSql> condition() {
    return index
        .condition()
        .flatMap(this::expressionOf)
        .or(() -> written()
            .map(RuleDefinition.IndexMethod::condition)
            .map(test -> table.print(test, null)));
  }

  public long bytes() {
    return index.isPrimary() ? 0 : table.bytesOf(index);
  }

  /** The CREATE INDEX that would make it. */
  public String definition(boolean pretty) {
    List<String> keys = new ArrayList<>();
    while (index.keys().isEmpty() && keys.size() < writtenKeys().size()) {
      keys.add(columnDefinition(keys.size(), pretty) + classAt(keys.size()));
    }
    for (SortKey key : index.keys()) {
      String nulls = key.isNullsFirst() == key.isDescending()
          ? ""
          : key.isNullsFirst() ? " NULLS FIRST" : " NULLS LAST";
      keys.add(columnDefinition(keys.size(), pretty)
          + classAt(keys.size())
          + (key.isDescending() ? " DESC" : "")
          + nulls);
    }
    return "CREATE " + (isUnique() ? "UNIQUE " : "") + "INDEX " + spelled(name()) + " ON "
        + (kind() == 'I' && !pretty ? "ONLY " : "")
        + (pretty ? table.spelling() : inventory.qualified(table))
        + " USING " + method() + " (" + String.join(", ", keys) + ")" + include()
        + (takesNullsForEqual() ? " NULLS NOT DISTINCT" : "")
        + condition().map(test -> " WHERE " + test.text(pretty)).orElse("");
  }

  /** A column's name or expression, counted from 0. */
  public String columnDefinition(int position, boolean pretty) {
    if (index.keys().isEmpty()) {
      StoredExpression key = writtenKeys().get(position);
      String text = table.print(key, null).text(pretty);
      return numberOfPlain(key) > 0 || isCall(text) ? text : "(" + text + ")";
    }
    Column<?> column = stored().get(position);
    return expressionOf(column)
        .map(sql -> sql.text(pretty))
        .map(text -> isCall(text) ? text : "(" + text + ")")
        .orElseGet(() -> spelled(column.name()));
  }

  String include() {
    return included().isEmpty()
        ? ""
        : included().stream()
            .map(column -> spelled(column.name()))
            .collect(joining(", ", " INCLUDE (", ")"));
  }

  /** Whether the parenthesis after a name is closed by the last character. */
  static boolean isCall(String text) {
    String bare = text.replaceAll("'[^']*+'", "");
    int depth = 0;
    for (char one : bare.substring(0, bare.length() - 1).toCharArray()) {
      if (one == '(') {
        depth++;
      } else if (one == ')' && --depth == 0) {
        return false;
      }
    }
    return CALL.matcher(text).matches();
  }

  /** The flag of a partial index is stored with them, but is none of them. */
  private List<Column<?>> included() {
    return index.included().stream().filter(column -> !column.isHidden()).toList();
  }

  private Optional<RuleDefinition.IndexMethod> written() {
    return rules().stream()
        .map(TableRule::definition)
        .filter(RuleDefinition.IndexMethod.class::isInstance)
        .map(RuleDefinition.IndexMethod.class::cast)
        .findAny();
  }

  /** An index that holds nothing, such as one USING gin, has no other keys. */
  private List<StoredExpression> writtenKeys() {
    return written().map(RuleDefinition.IndexMethod::keys).orElse(List.of());
  }

  /** The number of the column that a key is, or 0 if it is more than a column. */
  private int numberOfPlain(StoredExpression key) {
    boolean isPlain = key.columns().size() == 1
        && table.print(key, null).plain().equals(table.columnList(key.columns()));
    return isPlain ? key.columns().get(0) : 0;
  }

  /** A space and the operator class that was written for a key; else empty. */
  public String classAt(int position) {
    return written()
        .map(one -> one.classes().get(position))
        .filter(name -> !name.isEmpty())
        .map(name -> " " + name)
        .orElse("");
  }

  private List<Column<?>> stored() {
    return Stream.concat(index.keys().stream().map(SortKey::column), included().stream())
        .toList();
  }

  private Optional<PrintedSql> expressionOf(Column<?> column) {
    return column.isHidden()
        ? table.computationOf(table.numberOf(column)).map(one -> table.print(one.value(), null))
        : Optional.empty();
  }
}
