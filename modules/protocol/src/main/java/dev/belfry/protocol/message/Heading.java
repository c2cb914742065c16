package dev.belfry.protocol.message;

import dev.belfry.sql.session.ResultColumn;

/** What a RowDescription says of one column. */
public record Heading(String name, WireType type, int modifier) {
  public static Heading of(ResultColumn column) {
    return new Heading(column.name(), WireType.of(column.type()), column.modifier());
  }
}
