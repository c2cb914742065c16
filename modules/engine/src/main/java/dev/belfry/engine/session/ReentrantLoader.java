package dev.belfry.engine.session;

import dev.belfry.api.Loader;
import dev.belfry.api.Row;

/**
 * The load of a table's enforcer, whose calls the transaction admits though it admits no others.
 */
record ReentrantLoader(EngineWriteTransaction transaction, Loader rows) implements Loader {
  @Override
  public void add(Row row) {
    admitting(() -> rows.add(row));
  }

  @Override
  public Draft draft() {
    return rows.draft();
  }

  @Override
  public void addDraft() {
    admitting(rows::addDraft);
  }

  @Override
  public long finish() {
    return transaction.evenWhileLoading(rows::finish);
  }

  @Override
  public void close() {
    rows.close();
  }

  private void admitting(Runnable call) {
    transaction.evenWhileLoading(() -> {
      call.run();
      return this;
    });
  }
}
