package dev.belfry.sql.session;

import dev.belfry.sql.spi.SqlVariables;
import dev.belfry.sql.syntax.Parser;
import dev.belfry.sql.syntax.Parser.Parsed;
import dev.belfry.sql.syntax.Statement;
import org.jspecify.annotations.Nullable;

/** One statement whose syntax has been checked. Immutable. */
public final class SqlStatement {
  /** What the plan has for each token. */
  private static final int PLAN_BYTES_PER_TOKEN = 128;

  final Statement syntax;

  /** Whether its text has other statements, which makes them a transaction block. */
  final boolean isInScript;

  /** Those that it may name, if it is a routine's. */
  final @Nullable SqlVariables variables;

  private final int tokens;
  private final String text;

  SqlStatement(Parsed parsed, boolean isInScript) {
    this(parsed, isInScript, null);
  }

  private SqlStatement(Parsed parsed, boolean isInScript, @Nullable SqlVariables variables) {
    this.variables = variables;
    this.isInScript = isInScript;
    this.syntax = parsed.statement();
    this.tokens = parsed.tokens();
    this.text = parsed.text();
  }

  /** Its part of the text that was parsed, without the semicolon. */
  public String text() {
    return text;
  }

  /** A statement that is part of this one, or is made of it. */
  SqlStatement with(Statement other) {
    return new SqlStatement(new Parsed(other, text, tokens), isInScript, variables);
  }

  SqlStatement writtenAs(String other) {
    return new SqlStatement(new Parsed(syntax, other, tokens), isInScript, variables);
  }

  SqlStatement using(SqlVariables given) {
    return new SqlStatement(new Parsed(syntax, text, tokens), isInScript, given);
  }

  long treeBytes() {
    return Parser.treeBytes(tokens, text.length());
  }

  long planBytes() {
    return (long) PLAN_BYTES_PER_TOKEN * tokens + text.length();
  }
}
