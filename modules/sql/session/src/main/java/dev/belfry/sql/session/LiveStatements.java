package dev.belfry.sql.session;

import dev.belfry.sql.executor.Outcome;
import dev.belfry.sql.executor.ResultRows;
import dev.belfry.sql.executor.live.LiveQueries;
import dev.belfry.sql.planner.bound.Expressions;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.Types;
import dev.belfry.sql.state.TransactionBlock;
import dev.belfry.sql.syntax.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Runs LISTEN FOR, which like UNLISTEN takes effect when its transaction has committed. */
final class LiveStatements implements TransactionBlock.Observer {

  static final ResultColumn PLAN = ResultColumn.of("QUERY PLAN", Types.TEXT);

  /** Without a statement it is an UNLISTEN, and then without a name one of all. */
  private record Staged(
      long moment, @Nullable String name, @Nullable LiveStatement statement) {}

  private final SessionContext context;
  private List<Staged> staged = new ArrayList<>(0);

  /** Whether the staged steps leave a name in use; absent if none of them names it. */
  private final Map<String, Boolean> inUse = new HashMap<>(0);

  private boolean endsAll;
  private int listens;

  LiveStatements(SessionContext context) {
    this.context = context;
  }

  Outcome run(
      Statement.ListenFor listen,
      Query query,
      @Nullable Object[] values,
      StatementRunner.@Nullable ParameterReader reader) {
    if (query.statement.variables != null || context.refusesClock) {
      throw SqlError.NOT_SUPPORTED.because("LISTEN FOR is not supported inside a routine");
    }
    if (listen.explains()) {
      LiveQueries provider = Subscriptions.provider();
      List<String> lines = LiveStatement.bind(context, query, provider::explain);
      return Outcome.of(
          "EXPLAIN", ResultRows.of(Expressions.map(lines, line -> new Object[] {line})));
    }
    String name = listen.channel();
    Subscriptions subscriptions = context.subscriptions();
    if (inUse.getOrDefault(name, !endsAll && subscriptions.channels.has(name))) {
      throw SqlError.DUPLICATE_OBJECT.because(
          "there is a live query " + SqlError.quote(name) + " already. UNLISTEN it first.");
    }
    subscriptions.checkRoomFor(listens + 1);
    stage(new Staged(
        context.block.moment(),
        name,
        new LiveStatement(
            context, query, values, reader, true, subscriptions.channels.newOutbox(name))));
    return Outcome.of("LISTEN");
  }

  /** With null, all. */
  void unlisten(@Nullable String name) {
    if (context.hasSubscriptions()) {
      stage(new Staged(context.block.moment(), name, null));
    }
  }

  @Override
  public void committing() {}

  @Override
  public void committed() {}

  @Override
  public CompletableFuture<Void> following(CompletableFuture<Void> commit) {
    if (staged.isEmpty()) {
      return commit;
    }
    LiveChannels channels = context.subscriptions().channels;
    List<Staged> steps = restart();
    return commit.whenComplete((nothing, failure) -> {
      for (Staged step : steps) {
        if (failure != null) {
          discard(step);
        } else if (step.statement == null) {
          channels.unlisten(step.name);
        } else {
          channels.listen(step.statement);
        }
      }
    });
  }

  @Override
  public void undone(long moment) {
    if (!staged.isEmpty() && Expressions.last(staged).moment >= moment) {
      for (Staged step : restart()) {
        if (step.moment < moment) {
          stage(step);
        } else {
          discard(step);
        }
      }
    }
  }

  private void stage(Staged step) {
    staged.add(step);
    if (step.name == null) {
      inUse.clear();
      endsAll = true;
    } else {
      inUse.put(step.name, step.statement != null);
    }
    listens += step.statement == null ? 0 : 1;
  }

  /** Returns what was staged. */
  private List<Staged> restart() {
    List<Staged> steps = staged;
    staged = new ArrayList<>(0);
    inUse.clear();
    endsAll = false;
    listens = 0;
    return steps;
  }

  private static void discard(Staged step) {
    if (step.statement != null) {
      step.statement.release();
    }
  }
}
