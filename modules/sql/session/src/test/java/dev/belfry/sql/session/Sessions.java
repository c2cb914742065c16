package dev.belfry.sql.session;

import dev.belfry.api.Belfry;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Runs statements that wait for other sessions. */
final class Sessions {
  private Sessions() {}

  /**
   * Starts a statement on a thread of its own, and returns its answer once it has ended or is
   * waiting.
   */
  static CompletableFuture<List<String>> start(
      Belfry belfry, SqlSession session, String statement) {
    CompletableFuture<List<String>> answer = CompletableFuture.supplyAsync(
        () -> SqlTestBase.answer(session, statement), task -> new Thread(task).start());
    while (!answer.isDone() && !isWaiting(belfry, session)) {
      Thread.onSpinWait();
    }
    return answer;
  }

  private static boolean isWaiting(Belfry belfry, SqlSession session) {
    return belfry.management().sessions().rows().stream()
        .anyMatch(row -> row.get(0).equals(session.session().id()) && row.get(3).equals("waiting"));
  }
}
