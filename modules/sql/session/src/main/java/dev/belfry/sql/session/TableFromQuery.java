package dev.belfry.sql.session;

import static dev.belfry.sql.spi.error.SqlError.quote;

import dev.belfry.api.Column;
import dev.belfry.api.Table;
import dev.belfry.sql.catalog.StatementCatalog;
import dev.belfry.sql.executor.definition.Definitions;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.syntax.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Creates the table of a CREATE TABLE AS, as if the columns of its query had been written out. */
record TableFromQuery(Statement.CreateTableAs statement, List<ResultColumn> outputs) {
  /** Nothing if there is such a table and the statement allows for that. */
  Optional<Table> create(StatementCatalog catalog, Frame frame) {
    List<String> names = statement.columns();
    if (names.size() > outputs.size()) {
      throw SqlError.SYNTAX.because("more columns are named than the query has");
    }
    List<Column<?>> columns = new ArrayList<>();
    for (ResultColumn output : outputs) {
      String name = columns.size() < names.size() ? names.get(columns.size()) : output.name();
      SqlType type = catalog.present(output.type());
      if (type.element().orElse(type).category() == SqlType.Category.PSEUDO) {
        throw SqlError.BAD_DEFINITION.because(
            "column %s cannot be of type %s".formatted(quote(name), type));
      }
      columns.add(type.column(name, output.modifier()));
    }
    return new Definitions(frame.transaction(), catalog, frame)
        .createTable(statement.relation(), columns);
  }
}
