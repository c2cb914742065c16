package dev.belfry.sql.syntax;

import dev.belfry.sql.syntax.Statement.ColumnSpec;
import java.util.ArrayList;
import java.util.List;

/** The columns and constraints of a CREATE TABLE, or of one ADD of an ALTER TABLE. */
public record TableElements(List<ColumnSpec> columns, List<ConstraintSpec> constraints) {
  /** None yet, in lists that may be added to. */
  public static TableElements empty() {
    return new TableElements(new ArrayList<>(), new ArrayList<>());
  }
}
