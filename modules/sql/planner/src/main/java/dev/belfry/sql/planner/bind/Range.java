package dev.belfry.sql.planner.bind;

import static dev.belfry.sql.spi.error.SqlError.quote;

import com.google.common.collect.Lists;
import dev.belfry.sql.planner.bound.BoundExpression;
import dev.belfry.sql.planner.bound.BoundExpression.Variable;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.planner.bound.Source.TableSource;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.syntax.FromItem;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The names that one item of FROM brings.
 *
 * @param alias empty if it has none
 * @param showsColumns whether its columns can be named without the alias
 * @param isUsable false where its names are known, but may not be read
 */
record Range(
    String alias,
    List<Field> fields,
    boolean showsColumns,
    boolean isUsable,
    WholeRows.Origin origin) {
  Range(String alias, List<Field> fields, boolean showsColumns, boolean isUsable) {
    this(alias, fields, showsColumns, isUsable, WholeRows.Origin.PLAIN);
  }
  /** A column. That of a join's USING list may be more than a variable. */
  record Field(String name, BoundExpression value, boolean isStarred, Runnable onRead) {
    Field(String name, BoundExpression value) {
      this(name, value, true);
    }

    Field(String name, BoundExpression value, boolean isStarred) {
      this(name, value, isStarred, () -> {});
    }

    /** Taking it counts as reading the column, which a view then depends on. */
    @Override
    public BoundExpression value() {
      onRead.run();
      return value;
    }
  }

  static Range of(String alias, List<Variable> columns) {
    return new Range(
        alias, Expressions.map(columns, column -> new Field(column.name(), column)), true, true);
  }

  static Range of(TableSource table) {
    return of(table.alias(), table.columns()).from(WholeRows.Origin.of(table));
  }

  /** The names that an alias gives to the first of some columns, and then the others' own. */
  static List<String> renamed(List<String> own, List<String> given, String alias) {
    if (given.size() > own.size()) {
      throw SqlError.BAD_COLUMN_REFERENCE.because(
          "%s has %d columns, not %d".formatted(quote(alias), own.size(), given.size()));
    }
    return Expressions.concat(given, own.subList(given.size(), own.size()));
  }

  Range as(FromItem.Alias other) {
    List<String> names = renamed(names(), other.columns(), other.name());
    return new Range(
        other.name(),
        IntStream.range(0, names.size())
            .mapToObj(i -> new Field(names.get(i), fields.get(i).value()))
            .toList(),
        true,
        true,
        origin);
  }

  Range from(WholeRows.Origin other) {
    return new Range(alias, fields, showsColumns, isUsable, other);
  }

  /** With some of its last columns left out of {@code *}. */
  Range unstarring(int count) {
    List<Field> changed = new ArrayList<>(fields);
    changed
        .subList(fields.size() - count, fields.size())
        .replaceAll(field -> new Field(field.name(), field.value(), false));
    return new Range(alias, changed, showsColumns, isUsable, origin);
  }

  /** Whether a qualifier means it: its alias or, if it has none of its own, its schema and name. */
  boolean isNamed(String qualifier) {
    return alias.equals(qualifier) || qualifier.equals(origin.qualifiedName());
  }

  /** Relations of different schemas may have one name. */
  boolean clashesWith(Range other) {
    String own = origin.qualifiedName();
    String others = other.origin.qualifiedName();
    return !alias.isEmpty()
        && alias.equals(other.alias)
        && (own == null || others == null || own.equals(others));
  }

  List<Field> starred() {
    return fields.stream().filter(Field::isStarred).toList();
  }

  Range qualifiedOnly() {
    return new Range(alias, fields, false, isUsable, origin);
  }

  Range unusable() {
    return new Range(alias, fields, showsColumns, false, origin);
  }

  List<String> names() {
    return Lists.transform(fields, Field::name);
  }

  List<Field> named(String name) {
    List<Field> found = new ArrayList<>(1);
    for (Field field : fields) {
      if (field.name().equals(name)) {
        found.add(field);
      }
    }
    return found;
  }

  void checkUsable() {
    if (!isUsable) {
      throw SqlError.BAD_COLUMN_REFERENCE.because(
          "table " + quote(alias) + " cannot be read from this part of the statement");
    }
  }
}
