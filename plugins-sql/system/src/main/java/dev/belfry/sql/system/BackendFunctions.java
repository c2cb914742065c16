package dev.belfry.sql.system;

import dev.belfry.api.Report;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.Default;
import dev.belfry.sql.spi.Named;
import dev.belfry.sql.spi.Notice;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The functions that act on other sessions. */
@SqlTraits
final class BackendFunctions {
  private BackendFunctions() {}

  @SqlFunction
  static boolean pgCancelBackend(int pid, CallContext context) {
    return maySignal(pid, context) && context.management().cancel(pid);
  }

  /** The session has ended when this returns, so there is nothing to wait {@code timeout} for. */
  @SqlFunction
  static boolean pgTerminateBackend(
      @Named("pid") int pid, @Named("timeout") @Default("0") long timeout, CallContext context) {
    if (timeout < 0) {
      throw SqlError.NUMBER_OUT_OF_RANGE.because("the time-out cannot be negative");
    }
    return maySignal(pid, context) && context.management().disconnect(pid);
  }

  @SqlFunction
  static List<Integer> pgBlockingPids(int pid, CallContext context) {
    String blockers = columnOf(pid, "waits_for", context).orElse("");
    return blockers.isEmpty()
        ? List.of()
        : Arrays.stream(blockers.split(",", -1)).map(Integer::valueOf).toList();
  }

  /** False if there is no such session. */
  private static boolean maySignal(int pid, CallContext context) {
    String user = columnOf(pid, "user", context).orElse(null);
    if (user == null) {
      context.notice(Notice.warning("there is no session " + pid));
    } else if (!user.equals(context.user()) && !context.setting("is_superuser").equals("on")) {
      throw SqlError.NOT_PERMITTED.because("only an administrator may stop another user's session");
    }
    return user != null;
  }

  private static Optional<String> columnOf(int pid, String column, CallContext context) {
    Report sessions = context.management().sessions();
    return IntStream.range(0, sessions.rows().size())
        .filter(row -> Integer.valueOf(pid).equals(sessions.get(row, "session")))
        .mapToObj(row -> String.valueOf(sessions.get(row, column)))
        .findAny();
  }
}
