package dev.belfry.sql;

import dev.belfry.api.Belfry;
import dev.belfry.api.Management;
import dev.belfry.api.Reservation;
import dev.belfry.api.Session;
import dev.belfry.api.StatementScope;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.expression.Environment;
import dev.belfry.sql.session.Block;
import dev.belfry.sql.session.Variables;
import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** The state of one {@link SqlSession}, as its statements see it. */
final class SessionContext implements Environment {
  final Belfry belfry;
  final Variables variables;
  final Block block;

  /** Whether it has every right without being any stored user. */
  final boolean trusted;

  Prepared prepared = new Prepared() {};
  private final Session session;
  private final String user;
  private final Reservation syntaxMemory;
  private final Reservation planMemory;
  private @Nullable StatementScope statement;

  SessionContext(
      Belfry belfry, Session session, String user, boolean administrator, boolean trusted) {
    this.belfry = belfry;
    this.session = session;
    this.user = user;
    this.syntaxMemory = session.reserve("parsing the text");
    this.planMemory = session.reserve("planning the statement");
    this.trusted = trusted;
    this.variables = new Variables(belfry, session, user, administrator);
    this.block = new Block(session, variables);
  }

  /** Forgets the last text's trees, and returns the reservation for those of the next. */
  Reservation beginText() {
    endText();
    return syntaxMemory;
  }

  /** A plan takes the place of the one before it. */
  void reserveForPlan(SqlStatement statement) {
    planMemory.resize(statement.planBytes());
  }

  /** From here on, whoever keeps a statement accounts for it. */
  void endText() {
    syntaxMemory.close();
    planMemory.close();
  }

  void beginStatement() {
    statement = session.beginStatement();
  }

  void endStatement() {
    if (statement != null) {
      statement.close();
      statement = null;
    }
  }

  @Override
  public void checkStatement() {
    if (statement != null) {
      statement.check();
    }
  }

  @Override
  public void checkWritable() {
    block.checkWritable();
  }

  @Override
  public WriteTransaction transaction() {
    return block.transaction();
  }

  @Override
  public Session session() {
    return session;
  }

  @Override
  public Management management() {
    return belfry.management();
  }

  @Override
  public String user() {
    return user;
  }

  @Override
  public ZoneId zone() {
    return variables.zone();
  }

  @Override
  public Instant now() {
    return block.start();
  }

  @Override
  public String setting(String name) {
    return block.setting(name);
  }

  @Override
  public void set(String name, String value, boolean local) {
    block.set(name, value, local);
  }

  @Override
  public long workMemory() {
    return variables.workMemory();
  }
}
