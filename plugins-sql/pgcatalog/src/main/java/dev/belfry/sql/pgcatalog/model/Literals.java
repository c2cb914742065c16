package dev.belfry.sql.pgcatalog.model;

/** Writes texts as constants. */
final class Literals {
  private Literals() {}

  static String quoted(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
