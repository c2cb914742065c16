package dev.belfry.sql.syntax;

import java.util.List;

/** What a statement assigns to: a column, or the part of it that a path picks. */
public record ColumnTarget(String column, List<Selector> path) {
  public static ColumnTarget whole(String column) {
    return new ColumnTarget(column, List.of());
  }
}
