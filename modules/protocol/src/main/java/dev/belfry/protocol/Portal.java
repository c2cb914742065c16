package dev.belfry.protocol;

import static java.util.Objects.requireNonNull;

import dev.belfry.protocol.message.Formats;
import dev.belfry.protocol.message.Frame;
import dev.belfry.protocol.message.Refusal;
import dev.belfry.protocol.message.Replies.Signal;
import dev.belfry.protocol.message.Request;
import dev.belfry.sql.session.Query;
import dev.belfry.sql.session.Result;
import dev.belfry.sql.spi.type.TextContext;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A statement with its values, and how far it has run. */
final class Portal {
  /** Larger values take too long on an event loop, to read or to compute with. */
  static final int SHORT_BYTES = 128 << 10;

  private static final String SELECT = "SELECT ";

  final Described prepared;
  final Formats formats;

  private final Turn turn;
  private final @Nullable Object[] values;
  private @Nullable Result result;

  /** Whether the next row may take long to find. */
  private boolean streams;

  /** Why the event loop cannot start it, once that is known. */
  private @Nullable Pause declined;

  private boolean done;
  private String tag = "";

  // Of the current Execute message.
  private int rowLimit;
  private long rowsSent;
  private boolean resumed;

  Portal(
      Turn turn, Described prepared, @Nullable Object[] values, Formats formats, long heapBytes) {
    this.turn = turn;
    this.prepared = prepared;
    this.values = values;
    this.formats = formats;
    this.declined = heapBytes > SHORT_BYTES ? Pause.WAIT : null;
  }

  /** Begins an Execute message; all rows if {@code limit} is not positive. */
  void request(int limit) {
    if (done && prepared.headings() == null && prepared.query() != null) {
      throw Refusal.WRONG_STATE.because("the portal has already run");
    }
    rowLimit = limit;
    rowsSent = 0;
    resumed = result != null || done;
  }

  /** Runs and writes everything up to the closing message, which is {@link #conclude}'s. */
  @Nullable
  Pause run() {
    if (done) {
      return null;
    }
    Query query = prepared.query();
    if (query == null) {
      done = true;
      return null;
    }
    if (result == null && !start(query)) {
      return declined;
    }
    Result running = requireNonNull(result);
    Pause pause = turn.await(running.completion());
    if (pause != null) {
      return pause;
    }
    if (running.isCopyIn()) {
      return copyIn(running);
    }
    if (streams && !turn.mayBlock()) {
      return Pause.THREAD;
    }
    return running.isCopyOut() ? copyOut(running) : rows(running);
  }

  /** Writes the message that ends an Execute. */
  void conclude() {
    if (!done) {
      turn.out.signal(Signal.PORTAL_SUSPENDED);
    } else if (resumed && tag.startsWith(SELECT)) {
      turn.out.commandComplete(SELECT + rowsSent);
    } else if (prepared.query() == null) {
      turn.out.signal(Signal.EMPTY_QUERY);
    } else {
      turn.out.commandComplete(tag);
    }
  }

  /** Its result, for a FETCH or MOVE to go on with; null if it has ended. */
  @Nullable
  Result suspendedResult() {
    if (result == null && !done) {
      result = turn.sql.execute(requireNonNull(prepared.query()), values);
      streams = true;
      result.suspend();
    }
    return result;
  }

  void close() {
    Result open = result;
    result = null;
    if (open != null) {
      open.close();
    }
  }

  private boolean start(Query query) {
    turn.checkNotCancelled();
    Result started = turn.mayWait() || declined != null ? null : tryStart(query);
    if (started == null) {
      if (!(declined == Pause.WAIT ? turn.mayWait() : turn.mayBlock())) {
        return false;
      }
      turn.beforeBlocking();
      started = turn.sql.execute(query, values);
      streams = prepared.headings() != null || started.isCopyOut();
    }
    turn.countStatement();
    result = started;
    if (started.isCopyIn() || started.isCopyOut()) {
      turn.out.copyResponse(started.isCopyIn(), started.isCopyBinary(), started.copyColumns());
    }
    return true;
  }

  /** Starts it if it is short and meets no lock. Otherwise it says why not. */
  private @Nullable Result tryStart(Query query) {
    Result started =
        query.endsWork() && turn.isTransactionLong() ? null : turn.sql.tryExecute(query, values);
    if (started == null) {
      declined = query.isShort() ? Pause.WAIT : Pause.THREAD;
    }
    return started;
  }

  private @Nullable Pause rows(Result running) {
    if (prepared.headings() != null) {
      TextContext context = turn.sql.textContext();
      IntFunction<@Nullable Object> row = running::get;
      while (!isAtLimit()) {
        if (turn.out.isFull()) {
          return Pause.YIELD;
        }
        if (!running.next()) {
          return finish(running);
        }
        turn.out.dataRow(running.columns(), formats, row, context);
        rowsSent++;
      }
      running.suspend();
      return null;
    }
    return finish(running);
  }

  private boolean isAtLimit() {
    return rowLimit > 0 && rowsSent == rowLimit;
  }

  private @Nullable Pause copyOut(Result running) {
    while (!turn.out.isFull()) {
      byte[] data = running.nextCopyData();
      if (data == null) {
        turn.out.signal(Signal.COPY_DONE);
        return finish(running);
      }
      turn.out.copyData(data);
    }
    return Pause.YIELD;
  }

  private @Nullable Pause copyIn(Result running) {
    for (Frame frame = turn.inbox.peek(); frame != null; frame = turn.inbox.peek()) {
      if (frame.type() == Frame.TERMINATE) {
        return Pause.END;
      }
      if (!turn.mayWait()) {
        return Pause.WAIT;
      }
      turn.inbox.removeFirst();
      switch (frame.type()) {
        case Frame.COPY_DATA -> running.write(frame.body(), 0, frame.body().length);
        case Frame.COPY_DONE -> {
          running.finishCopy();
          return finish(running);
        }
        case Frame.COPY_FAIL ->
          throw Refusal.CANCELLED.because("COPY from stdin failed: " + Request.text(frame));
        case Frame.FLUSH, Frame.SYNC -> {} // Sent before the client knew that this is a COPY.
        default ->
          throw Refusal.PROTOCOL_VIOLATION.because(
              "unexpected message type " + frame.type() + " during COPY from stdin");
      }
    }
    return Pause.INPUT;
  }

  private @Nullable Pause finish(Result running) {
    tag = running.tag();
    done = true;
    close();
    turn.sql.takeNotices().forEach(turn.out::notice);
    return null;
  }
}
