package dev.belfry.sql.type;

import dev.belfry.api.Column;

/** One column of a statement's result. Immutable. */
public final class ResultColumn {
  /** PostgreSQL adds the length of a value's header to each modifier. */
  private static final int MODIFIER_BIAS = 4;

  private static final int SCALE_MASK = 0x7FF;

  private final String name;
  private final SqlType type;
  private final int modifier;

  private ResultColumn(String name, SqlType type, int modifier) {
    this.name = name;
    this.type = type;
    this.modifier = modifier;
  }

  /** A computed column. */
  public static ResultColumn of(String name, SqlType type) {
    return new ResultColumn(name, type, -1);
  }

  /** A table's column, with its length or precision. */
  public static ResultColumn of(String name, Column<?> column) {
    int modifier = -1;
    if (column.maxLength().isPresent()) {
      modifier = column.maxLength().getAsInt() + MODIFIER_BIAS;
    } else if (column.precision().isPresent()) {
      int precision = column.precision().getAsInt();
      modifier = ((precision << Short.SIZE) | (column.scale() & SCALE_MASK)) + MODIFIER_BIAS;
    }
    return new ResultColumn(name, SqlType.of(column), modifier);
  }

  /** The name. */
  public String name() {
    return name;
  }

  /** The type. */
  public SqlType type() {
    return type;
  }

  /** The length or precision in PostgreSQL's encoding ({@code typmod}); -1 if there is none. */
  public int modifier() {
    return modifier;
  }

  @Override
  public String toString() {
    return name + " " + type;
  }
}
