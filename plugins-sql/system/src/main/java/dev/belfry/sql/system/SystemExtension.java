package dev.belfry.sql.system;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static dev.belfry.sql.spi.Volatility.STABLE;
import static java.time.ZoneOffset.UTC;
import static java.util.Objects.requireNonNull;

import dev.belfry.api.BelfryException;
import dev.belfry.api.SqlState;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.OfType;
import dev.belfry.sql.spi.SqlExtension;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.TriggerEvent;
import dev.belfry.sql.spi.Variadic;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowValue;
import dev.belfry.sql.spi.type.TextContext;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;

/** The functions that act on the session. */
@Component(service = SqlExtension.class)
@SqlTraits(volatility = STABLE, quick = true)
public final class SystemExtension implements SqlExtension {
  private static final long SLEEP_STEP_NANOS = 10_000_000;

  @Override
  public String name() {
    return "system";
  }

  @Override
  public List<Class<?>> routines() {
    return List.of(
        SequenceFunctions.class,
        SystemExtension.class,
        AdvisoryLockFunctions.class,
        BackendFunctions.class);
  }

  @SqlFunction({"current_user", "current_role", "user"})
  static String currentUser(CallContext context) {
    return context.user();
  }

  @SqlFunction("session_user")
  static String sessionUser(CallContext context) {
    return context.setting("session_authorization");
  }

  @SqlFunction({"current_database", "current_catalog"})
  static String currentDatabase(CallContext context) {
    return context.session().database().name();
  }

  @SqlFunction
  @SqlTraits(volatility = STABLE)
  static @OfType("name") @Nullable String currentSchema(CallContext context) {
    return context.names().searchPath(false).stream().findFirst().orElse(null);
  }

  @SqlFunction
  @SqlTraits(volatility = STABLE)
  static @OfType("_name") List<String> currentSchemas(boolean implicit, CallContext context) {
    return context.names().searchPath(implicit);
  }

  @SqlFunction
  static String version(CallContext context) {
    return "PostgreSQL " + context.setting("server_version");
  }

  /** A trigger's function that has an update left out if it would change nothing. */
  @SqlFunction
  static @OfType("trigger") @Nullable RowValue suppressRedundantUpdatesTrigger(
      CallContext context) {
    TriggerEvent event = context
        .trigger()
        .filter(call -> call.isForRow()
            && call.timing().equals("BEFORE")
            && call.operation().equals("UPDATE"))
        .orElseThrow(() -> new BelfryException(
            "39P01", "this function is only for a trigger BEFORE UPDATE FOR EACH ROW"));
    RowValue row = requireNonNull(event.newRow());
    TextContext exact = TextContext.in(UTC);
    return event
            .rowType()
            .format(row, exact)
            .equals(event.rowType().format(requireNonNull(event.oldRow()), exact))
        ? null
        : row;
  }

  @SqlFunction
  static int pgTriggerDepth(CallContext context) {
    return context.triggerDepth();
  }

  @SqlFunction
  static long txidCurrent(CallContext context) {
    return context.transactionId();
  }

  @SqlFunction
  static int pgBackendPid(CallContext context) {
    return context.session().id();
  }

  @SqlFunction
  static String currentSetting(String name, CallContext context) {
    return context.setting(name);
  }

  @SqlFunction
  static @Nullable String currentSetting(String name, boolean mayLack, CallContext context) {
    try {
      return context.setting(name);
    } catch (BelfryException e) {
      if (mayLack && e.code().equals(SqlState.UNKNOWN_OBJECT)) {
        return null;
      }
      throw e;
    }
  }

  /** A NULL value is the default. */
  @SqlFunction
  @SqlTraits(quick = true, acceptsNull = true)
  static String setConfig(
      @Nullable String name, @Nullable String value, @Nullable Boolean local, CallContext context) {
    if (name == null) {
      throw SqlError.NULL_NOT_ALLOWED.because("a setting needs a name");
    }
    context.set(name, value, Boolean.TRUE.equals(local));
    return context.setting(name);
  }

  @SqlFunction
  @SqlTraits
  static void pgSleep(double seconds, CallContext context) {
    long start = System.nanoTime();
    long total = (long) (seconds * 1e9);
    for (long left = total; left > 0; left = total - (System.nanoTime() - start)) {
      LockSupport.parkNanos(Math.min(left, SLEEP_STEP_NANOS));
      context.checkStatement();
    }
  }

  @SqlFunction
  @SqlTraits(volatility = IMMUTABLE, quick = true, acceptsNull = true)
  static @Nullable Integer numNulls(
      @Variadic @OfType("any") @Nullable List<@Nullable Object> values) {
    return values == null ? null : Collections.frequency(values, null);
  }

  @SqlFunction
  @SqlTraits(volatility = IMMUTABLE, quick = true, acceptsNull = true)
  static @Nullable Integer numNonnulls(
      @Variadic @OfType("any") @Nullable List<@Nullable Object> values) {
    return values == null ? null : values.size() - Collections.frequency(values, null);
  }
}
