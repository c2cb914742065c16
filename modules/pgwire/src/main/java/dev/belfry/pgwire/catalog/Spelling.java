package dev.belfry.pgwire.catalog;

import static java.util.stream.Collectors.joining;

import dev.belfry.api.Column;
import dev.belfry.api.CustomValue;
import dev.belfry.api.Index;
import dev.belfry.api.SortKey;
import dev.belfry.api.Table;
import dev.belfry.api.Type;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.StoredType;
import dev.belfry.sql.spi.type.TextContext;
import dev.belfry.sql.spi.type.Types;
import java.time.ZoneId;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Definitions as PostgreSQL prints them. */
final class Spelling {
  private static final Pattern PLAIN_NAME = Pattern.compile("[a-z_][a-z0-9_]*");

  private Spelling() {}

  static String type(Column<?> column) {
    if (column.type() == Type.CUSTOM) {
      return column.typeName();
    }
    StoredType type = Types.of(column);
    return type.spelling(type.modifierOf(column));
  }

  static @Nullable String defaultOf(Table table, Column<?> column, ZoneId zone) {
    if (column.isSerial()) {
      return "nextval(" + literal(name(table.name() + "_" + column.name() + "_seq"))
          + "::regclass)";
    }
    if (column.defaultsToNow()) {
      return "now()";
    }
    return column
        .defaultValue()
        .map(value -> value instanceof CustomValue custom
            ? literal(custom.toString()) + "::" + custom.type()
            : constant(Types.of(column), value, zone))
        .orElse(null);
  }

  static String index(Index index) {
    return "CREATE %sINDEX %s ON %s USING btree (%s)%s"
        .formatted(
            index.isUnique() ? "UNIQUE " : "",
            name(index.name()),
            name(index.table().name()),
            index.keys().stream().map(Spelling::key).collect(joining(", ")),
            index.included().isEmpty() ? "" : " INCLUDE (" + names(index.included()) + ")");
  }

  static String primaryKey(Table table) {
    return "PRIMARY KEY (" + names(table.primaryKey()) + ")";
  }

  static String name(String name) {
    return PLAIN_NAME.matcher(name).matches() ? name : '"' + name.replace("\"", "\"\"") + '"';
  }

  private static String constant(SqlType type, Object value, ZoneId zone) {
    if (value instanceof Boolean) {
      return value.toString();
    }
    String text = type.format(value, TextContext.in(zone));
    return type.category() == SqlType.Category.NUMBER ? text : literal(text) + "::" + type;
  }

  private static String key(SortKey key) {
    String nulls = key.isNullsFirst() ? " NULLS FIRST" : " NULLS LAST";
    return name(key.column().name())
        + (key.isDescending() ? " DESC" : "")
        + (key.isNullsFirst() == key.isDescending() ? "" : nulls);
  }

  private static String names(List<Column<?>> columns) {
    return columns.stream().map(column -> name(column.name())).collect(joining(", "));
  }

  private static String literal(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
