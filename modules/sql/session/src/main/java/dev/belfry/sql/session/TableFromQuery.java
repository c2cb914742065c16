package dev.belfry.sql.session;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.executor.definition.Definitions;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.Statement;
import dev.belfry.sql.syntax.Statement.ColumnSpec;
import dev.belfry.sql.syntax.TableElements;
import dev.belfry.sql.syntax.TypeName;
import java.util.ArrayList;
import java.util.List;

/** Creates the table of a CREATE TABLE AS, as if the columns of its query had been written out. */
record TableFromQuery(Statement.CreateTableAs statement, List<ResultColumn> outputs) {
  /** False if there is such a table and the statement allows for that. */
  boolean create(StatementCatalog catalog, Frame frame) {
    List<String> names = statement.columns();
    if (names.size() > outputs.size()) {
      throw SqlError.SYNTAX.because("more columns are named than the query has");
    }
    List<ColumnSpec> columns = new ArrayList<>();
    for (ResultColumn output : outputs) {
      String name = columns.size() < names.size() ? names.get(columns.size()) : output.name();
      SqlType type = catalog.present(output.type());
      if (type.element().orElse(type).category() == SqlType.Category.PSEUDO) {
        throw SqlError.BAD_DEFINITION.because(
            "column %s cannot be of type %s".formatted(quote(name), type));
      }
      columns.add(new ColumnSpec(name, written(type, output.modifier()), false, false, null));
    }
    return new Definitions(frame.transaction(), catalog, frame)
        .createTable(
            new Statement.CreateTable(statement.name(), statement.ifAbsent(), new TableElements(columns, List.of())));
  }

  /** A spelling such as {@code character} implies a modifier, which a type's own name does not. */
  private static TypeName written(SqlType type, int modifier) {
    return modifier == SqlType.NO_MODIFIER
        ? new TypeName(
            type.element().orElse(type).name(), List.of(), type.element().isPresent(), 0)
        : TypeName.parse(type.spelling(modifier));
  }
}
