package dev.belfry.sql;

import dev.belfry.sql.syntax.Parser.Parsed;
import dev.belfry.sql.syntax.Statement;

/** One statement whose syntax has been checked. Immutable. */
public final class SqlStatement {
  final Statement syntax;
  private final String text;

  SqlStatement(Parsed parsed) {
    this.syntax = parsed.statement();
    this.text = parsed.text();
  }

  /** Its part of the text that was parsed, without the semicolon. */
  public String text() {
    return text;
  }
}
