package dev.belfry.sql.session;

import dev.belfry.sql.spi.type.SqlType;

/**
 * One column of a statement's result.
 *
 * @param modifier the length or precision in PostgreSQL's encoding ({@code typmod}); -1 for none
 */
public record ResultColumn(String name, SqlType type, int modifier) {
  static ResultColumn of(String name, SqlType type) {
    return new ResultColumn(name, type, SqlType.NO_MODIFIER);
  }

  @Override
  public String toString() {
    return name + " " + type;
  }
}
