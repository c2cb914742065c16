package dev.belfry.protocol;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import dev.belfry.api.BelfryException;
import dev.belfry.protocol.message.Heading;
import dev.belfry.sql.session.FilledQuery;
import dev.belfry.sql.session.SqlStatement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The statements of one simple query. The last one's tag is held back until the implicit
 * transaction has committed, so that a client is told either of success or of failure.
 */
final class Script implements Task {
  private static final Object[] NO_VALUES = {};

  private final Turn turn;
  private final Statements statements;
  private final PeekingIterator<SqlStatement> rest;
  private @Nullable Portal portal;
  private @Nullable Task running;

  Script(Turn turn, Statements statements, String sql) {
    this.turn = turn;
    this.statements = statements;
    FilledQuery known = turn.sql.recall(sql, turn.mayBlock());
    List<SqlStatement> parsed = known == null ? turn.sql.parse(sql) : List.of();
    rest = Iterators.peekingIterator(parsed.iterator());
    if (known != null) {
      open(Described.withoutParameters(known.query()), known.values());
    } else if (!rest.hasNext()) {
      open(Described.EMPTY, NO_VALUES);
    }
  }

  @Override
  public @Nullable Pause advance() {
    while (running != null || rest.hasNext()) {
      if (running == null) {
        if (turn.isSpent()) {
          return Pause.YIELD;
        }
        Described prepared = Described.of(turn, requireNonNull(rest.peek()), List.of());
        if (prepared == null) {
          return Pause.THREAD;
        }
        rest.next();
        open(prepared, NO_VALUES);
      }
      Pause pause = requireNonNull(running).advance();
      if (pause != null) {
        return pause;
      }
      running = null;
    }
    if (!turn.isInBlock()) {
      statements.closeAllPortals();
    }
    Pause pause = turn.sync();
    if (pause == null) {
      requireNonNull(portal).conclude();
    }
    return pause;
  }

  private void open(Described prepared, @Nullable Object[] values) {
    if (!prepared.parameters().isEmpty()) {
      throw new BelfryException("42P02", "there is no parameter $1");
    }
    List<Heading> headings = prepared.headings();
    if (headings != null) {
      turn.out.rowDescription(headings, prepared.ownFormats());
    }
    portal = new Portal(turn, prepared, values, prepared.ownFormats(), 0);
    running = statements.run(portal, rest.hasNext());
  }
}
