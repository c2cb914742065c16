package dev.belfry.sql.plpgsql;

import dev.belfry.sql.spi.NestedSql.DeclaredType;
import dev.belfry.sql.spi.type.RowType;
import dev.belfry.sql.spi.type.SqlType;
import org.jspecify.annotations.Nullable;

/** One variable of a program. With a {@code cursor}, it is bound to a query. */
record Variable(
    int number,
    String name,
    DeclaredType declared,
    boolean isConstant,
    boolean isNotNull,
    @Nullable BoundCursor cursor) {
  SqlType type() {
    return declared.type();
  }

  boolean isRow() {
    return type() instanceof RowType;
  }
}
