package dev.belfry.sql.session;

import static java.util.Objects.requireNonNull;

import dev.belfry.api.ReadView;
import dev.belfry.sql.catalog.Catalog;
import dev.belfry.sql.catalog.JavaMethod;
import dev.belfry.sql.catalog.RoutineDefinition;
import dev.belfry.sql.catalog.StoredRoutine;
import dev.belfry.sql.executor.expression.Frame;
import dev.belfry.sql.executor.expression.Routines;
import dev.belfry.sql.spi.NestedSql;
import dev.belfry.sql.spi.RoutineBody;
import dev.belfry.sql.spi.RoutineSource;
import dev.belfry.sql.spi.TriggerEvent;
import dev.belfry.sql.spi.Volatility;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.RowValue;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The routines that a session is running, and what each of them may do. */
final class RoutineCalls implements Routines {
  private static final int MAX_DEPTH = 1000;

  /** Some 200 KB once compiled, which has room for the deepest statement. */
  private static final int STACK_PROBE_FRAMES = 1700;

  /** One routine or block that is running. */
  static final class Call {
    final @Nullable Call caller;
    final @Nullable TriggerEvent trigger;
    final boolean isReadOnly;
    final boolean mayEndTransaction;
    final int depth;
    Supplier<String> place = () -> "";

    /** The moment that a read-only routine sees: its caller's, or else that of its first query. */
    @Nullable
    ReadView view;

    boolean ownsView;

    Call(
        @Nullable Call caller,
        @Nullable TriggerEvent trigger,
        boolean isReadOnly,
        boolean mayEndTransaction) {
      this.caller = caller;
      this.trigger = trigger;
      this.isReadOnly = isReadOnly;
      this.mayEndTransaction = mayEndTransaction;
      this.depth = caller == null ? 1 : caller.depth + 1;
    }
  }

  private final SessionContext context;
  private final SessionSql sql;
  private final RoutineBodies bodies;
  private @Nullable Call innermost;

  /** The depth to which the stack is known to have room, in the outermost call that is running. */
  private int probedDepth;

  RoutineCalls(SessionContext context) {
    this.context = context;
    this.sql = new SessionSql(context, this);
    this.bodies = new RoutineBodies(context, sql);
  }

  @Override
  public @Nullable Object call(
      StoredRoutine routine,
      List<@Nullable Object> arguments,
      Frame frame,
      @Nullable TriggerEvent trigger) {
    RoutineDefinition definition = routine.definition();
    if (routine.isTrigger() && trigger == null) {
      throw SqlError.NOT_SUPPORTED.because("only a trigger can call " + routine.signature());
    }
    boolean changesSession =
        definition.isSecurityDefiner() || !definition.settings().isEmpty();
    enter(
        trigger,
        definition.volatility() != Volatility.VOLATILE,
        routine.isProcedure() && !changesSession);
    try {
      requireNonNull(innermost).view =
          definition.volatility() == Volatility.VOLATILE ? null : frame.viewIfOpen();
      return changesSession
          ? asDefined(routine, () -> run(routine, arguments, frame))
          : run(routine, arguments, frame);
    } finally {
      leave();
    }
  }

  @Override
  public @Nullable Object callForTrigger(JavaMethod function, Frame frame, TriggerEvent trigger) {
    enter(trigger, false, false);
    try {
      return function.call(frame, Frame.NO_ROW);
    } finally {
      leave();
    }
  }

  /** Runs the code of DO. */
  void runBlock(Runnable block) {
    enter(null, false, true);
    try {
      block.run();
    } finally {
      leave();
    }
  }

  @Override
  public void check(StoredRoutine routine) {
    asDefined(routine, () -> {
      bodies.check(routine);
      return null;
    });
  }

  @Override
  public NestedSql sql() {
    return sql;
  }

  @Override
  public Optional<TriggerEvent> trigger() {
    return Optional.ofNullable(innermost == null ? null : innermost.trigger);
  }

  @Override
  public int triggerDepth() {
    return (int) running().filter(call -> call.trigger != null).count();
  }

  /** What the innermost routine's queries read through; null if each sees its own moment. */
  @Nullable
  ReadView view(boolean mayOpen) {
    Call call = innermost;
    if (call != null && call.isReadOnly && call.view == null && mayOpen) {
      call.view = context.transaction().view(List.of());
      call.ownsView = true;
    }
    return call == null ? null : call.view;
  }

  /** From the innermost. */
  Stream<Call> running() {
    return Stream.iterate(innermost, Objects::nonNull, call -> call.caller);
  }

  @Nullable
  Call innermost() {
    return innermost;
  }

  private @Nullable Object run(
      StoredRoutine routine, List<@Nullable Object> arguments, Frame frame) {
    List<RoutineSource.Parameter> parameters = routine.parameters();
    @Nullable Object[] values = new Object[parameters.size()];
    for (int i = 0, next = 0; i < values.length; i++) {
      if (parameters.get(i).mode().isInput()) {
        values[i] = fitted(
            arguments.get(next++),
            routine.definition().parameters().get(i).typeOid(),
            parameters.get(i).type());
      } else if (routine.isProcedure()) {
        next++;
      }
    }
    Derived<RoutineBody> body = bodies.lease(routine);
    try {
      if (!routine.returnsSet()) {
        return asResult(body.value().call(frame, values, row -> {}), routine);
      }
      ReturnedRows rows = new ReturnedRows(routine, frame);
      body.value().call(frame, values, row -> rows.add(asResult(row, routine)));
      return rows;
    } finally {
      body.release();
    }
  }

  /** An output that a language has never assigned to is NULL, whatever its domain says. */
  private @Nullable Object asResult(@Nullable Object value, StoredRoutine routine) {
    int resultOid = routine.definition().resultOid();
    if (resultOid != Types.RECORD.oid()
        || !(value instanceof RowValue row)
        || !routine.hasDomains()) {
      return fitted(value, resultOid, routine.result());
    }
    boolean assignsAll = routine.definition().language().equals(SqlBody.LANGUAGE);
    @Nullable Object[] outputs = row.values().toArray();
    int position = 0;
    for (RoutineDefinition.Parameter output : routine.definition().outputs()) {
      if (Catalog.isOfDatabase(output.typeOid()) && (assignsAll || outputs[position] != null)) {
        outputs[position] = fitted(
            outputs[position],
            output.typeOid(),
            row.type().fields().get(position).type());
      }
      position++;
    }
    return row.type().valueOf(outputs);
  }

  private @Nullable Object fitted(@Nullable Object value, int declaredOid, SqlType type) {
    return StoredRoutine.isDomain(declaredOid, type)
        ? sql.conversions.toDomain(value, declaredOid)
        : value;
  }

  /** Does work as a routine's user, and with its settings. */
  private @Nullable Object asDefined(StoredRoutine routine, Supplier<@Nullable Object> work) {
    return routine.definition().isSecurityDefiner()
        ? context.roles.as(routine.object().owner(), () -> withSettings(routine, work))
        : withSettings(routine, work);
  }

  private @Nullable Object withSettings(StoredRoutine routine, Supplier<@Nullable Object> work) {
    Map<String, String> before = new HashMap<>();
    try {
      routine.definition().settings().forEach((name, value) -> {
        String old = context.setting(name);
        context.set(name, value, true);
        before.put(name, old);
      });
      return work.get();
    } finally {
      before.forEach((name, value) -> context.set(name, value, true));
    }
  }

  private void enter(@Nullable TriggerEvent trigger, boolean isReadOnly, boolean isProcedure) {
    context.checkStatement();
    Call caller = innermost;
    Call call = new Call(
        caller,
        trigger,
        isReadOnly,
        isProcedure && (caller == null ? context.isOwnTransaction() : caller.mayEndTransaction));
    if (caller == null) {
      probedDepth = 2;
    } else if (call.depth > probedDepth) {
      if (call.depth > MAX_DEPTH || !stackHasRoom()) {
        throw SqlError.TOO_COMPLEX.because("functions and triggers have called each other "
            + caller.depth + " levels deep, which is the limit");
      }
      probedDepth = call.depth;
    }
    innermost = call;
  }

  private void leave() {
    Call ended = requireNonNull(innermost);
    innermost = ended.caller;
    if (ended.ownsView) {
      requireNonNull(ended.view).close();
    }
  }

  /** The stack must not run out in the midst of the engine's work, so it is tried out first. */
  private static boolean stackHasRoom() {
    try {
      var unused = descend(STACK_PROBE_FRAMES, 1, 2, 3, 4, 5, 6, 7, 8);
      return true;
    } catch (StackOverflowError e) {
      return false;
    }
  }

  /**
   * Its many values make a frame nearly as large compiled as interpreted, where a bare one is far
   * smaller.
   */
  private static long descend(
      int frames, long a, long b, long c, long d, long e, long f, long g, long h) {
    return frames == 0
        ? a
        : descend(frames - 1, b, c, d, e, f, g, h, a + frames) ^ a ^ b ^ c ^ d ^ e ^ f ^ g ^ h;
  }
}
