package dev.belfry.sql.executor.expression;

import dev.belfry.api.Management;
import dev.belfry.api.Reservation;
import dev.belfry.api.Session;
import dev.belfry.api.WriteTransaction;
import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.Notice;
import dev.belfry.sql.spi.type.ObjectNames;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextStyle;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One run of a statement: its parameters, the row at hand, and all that must be given back after
 * it.
 */
public final class Frame implements CallContext, AutoCloseable {
  /** Work that holds less needs no reservation, so a short statement makes none. */
  public static final int UNRESERVED_BYTES = 4 << 10;

  private static final @Nullable Object[] NO_ROW = {};

  private final SessionEnvironment environment;
  private final @Nullable Object[] parameters;
  private @Nullable Object[] values = NO_ROW;
  private int offset;

  /** What the BETWEEN or CASE that is being evaluated compares. */
  @Nullable
  Object subject;

  private long computedBytes;
  private @Nullable Reservation computed;
  private @Nullable Reservation kept;
  private @Nullable Map<Object, Object> remembered;
  private @Nullable List<Runnable> cleanUps;
  private @Nullable List<Runnable> routineCleanUps;

  public Frame(SessionEnvironment environment, @Nullable Object[] parameters) {
    this.environment = environment;
    this.parameters = parameters;
  }

  /** Makes the values from an offset the row at hand. What was computed for the last is let go. */
  public Frame at(@Nullable Object[] rows, int rowOffset) {
    values = rows;
    offset = rowOffset;
    releaseComputed();
    return this;
  }

  /** Lets go of the row at hand. */
  public void leaveRow() {
    subject = null;
    at(NO_ROW, 0);
  }

  public @Nullable Object value(int position) {
    return values[offset + position];
  }

  /** A copy of the row at hand. */
  public @Nullable Object[] copyRow(int width) {
    return Arrays.copyOfRange(values, offset, offset + width);
  }

  @Nullable
  Object parameter(int index) {
    return parameters[index];
  }

  @Nullable
  Object remembered(Object key) {
    return remembered == null ? null : remembered.get(key);
  }

  void remember(Object key, Object value) {
    remembered = remembered == null ? new IdentityHashMap<>() : remembered;
    remembered.put(key, value);
  }

  // Memory

  @Override
  public void reserve(long bytes) {
    if (computedBytes + bytes > UNRESERVED_BYTES) {
      computed = computed == null ? newReservation("the values of one row") : computed;
      computed.resize(computedBytes + bytes);
    }
    computedBytes += bytes;
  }

  /** What has been reserved for the row at hand. */
  public long computedBytes() {
    return computedBytes;
  }

  /** Holds what was reserved for this row until the run ends. */
  public void keepComputed() {
    long bytes = computedBytes;
    releaseComputed();
    if (bytes > UNRESERVED_BYTES) {
      kept = kept == null ? newReservation("the values of a statement") : kept;
      kept.grow(bytes);
    }
  }

  public void releaseComputed() {
    if (computedBytes > UNRESERVED_BYTES && computed != null) {
      computed.close();
    }
    computedBytes = 0;
  }

  /** A reservation that ends with the run at the latest. */
  public Reservation newReservation(String purpose) {
    Reservation reservation = session().reserve(purpose);
    onClose(reservation::close);
    return reservation;
  }

  public long workMemory() {
    return environment.workMemory();
  }

  public void onClose(Runnable cleanUp) {
    cleanUps = cleanUps == null ? new ArrayList<>(2) : cleanUps;
    cleanUps.add(cleanUp);
  }

  /** The same for a clean-up that calls an extension. */
  public void onCloseOfRoutine(Runnable cleanUp) {
    routineCleanUps = routineCleanUps == null ? new ArrayList<>(1) : routineCleanUps;
    routineCleanUps.add(cleanUp);
  }

  /**
   * Closes what routines have opened, and returns a frame that has nothing but the other clean-ups.
   * Any thread may call it while the run stands still.
   */
  public Frame abandon() {
    Frame rest = new Frame(environment, NO_ROW);
    rest.cleanUps = cleanUps;
    cleanUps = null;
    try {
      close();
    } catch (RuntimeException | LinkageError ofADepartedExtension) {
      // The run fails anyway, and for the better reason.
    }
    return rest;
  }

  /** Ends the run. May be called again. */
  @Override
  public void close() {
    List<Runnable> ofRoutines = routineCleanUps;
    List<Runnable> others = cleanUps;
    routineCleanUps = null;
    cleanUps = null;
    try {
      runAll(ofRoutines, 0);
    } finally {
      runAll(others, 0);
    }
  }

  /** One that fails does not keep the others from running. */
  private static void runAll(@Nullable List<Runnable> cleanUps, int from) {
    if (cleanUps != null && from < cleanUps.size()) {
      try {
        cleanUps.get(from).run();
      } finally {
        runAll(cleanUps, from + 1);
      }
    }
  }

  // The session

  @Override
  public ZoneId zone() {
    return environment.zone();
  }

  @Override
  public TextStyle style() {
    return environment.style();
  }

  @Override
  public Instant statementStart() {
    return environment.statementStart();
  }

  @Override
  public @Nullable Object call(String function, List<SqlType> types, List<Object> arguments) {
    return environment.call(function, types, arguments, this);
  }

  @Override
  public Instant now() {
    return environment.now();
  }

  @Override
  public WriteTransaction transaction() {
    return environment.transaction();
  }

  @Override
  public Session session() {
    return environment.session();
  }

  @Override
  public Management management() {
    return environment.management();
  }

  @Override
  public String user() {
    return environment.user();
  }

  @Override
  public String setting(String name) {
    return environment.setting(name);
  }

  @Override
  public void set(String name, String value, boolean local) {
    environment.set(name, value, local);
  }

  @Override
  public void publish(String channel, String payload) {
    environment.publish(channel, payload);
  }

  @Override
  public void checkStatement() {
    environment.checkStatement();
  }

  @Override
  public ObjectNames names() {
    return environment.names();
  }

  @Override
  public void notice(Notice notice) {
    environment.notice(notice);
  }

  @Override
  public void checkWritable() {
    environment.checkWritable();
  }
}
