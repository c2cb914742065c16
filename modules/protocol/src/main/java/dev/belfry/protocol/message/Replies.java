package dev.belfry.protocol.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import dev.belfry.api.BelfryException;
import dev.belfry.api.Notification;
import dev.belfry.api.Reservation;
import dev.belfry.sql.session.ResultColumn;
import dev.belfry.sql.spi.Notice;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;
import dev.belfry.sql.spi.type.Types;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the server's messages into one buffer, to be sent in one write. It holds no buffer while
 * it is empty. A message whose writing fails is left out whole.
 */
public final class Replies {
  /** Enough for a write's cost to vanish beside that of its rows. */
  private static final int FULL_BYTES = 64 << 10;

  /** A buffer up to this size is not worth reserving. */
  private static final int UNRESERVED_BYTES = 4 << 10;

  /** A message may quote a value of any length. */
  private static final int MAX_MESSAGE_CHARS = 8 << 10;

  private static final int NULL_LENGTH = -1;

  /** The messages without fields. */
  public enum Signal {
    PARSE_COMPLETE('1'),
    BIND_COMPLETE('2'),
    CLOSE_COMPLETE('3'),
    COPY_DONE('c'),
    EMPTY_QUERY('I'),
    NO_DATA('n'),
    PORTAL_SUSPENDED('s');

    private final char type;

    Signal(char type) {
      this.type = type;
    }
  }

  /** The steps of authentication. */
  public enum Authentication {
    OK(0),
    SASL(10),
    SASL_CONTINUE(11),
    SASL_FINAL(12);

    private final int code;

    Authentication(int code) {
      this.code = code;
    }
  }

  private final Reservation memory;
  private final ReplyBuffer out = new ReplyBuffer();

  /** The length of the complete messages. */
  private int complete;

  private boolean urgent;

  /** Whether the memory budget had no room for the buffer, which must then not grow further. */
  private boolean cramped;

  public Replies(Reservation memory) {
    this.memory = memory;
  }

  /** The length of what has been gathered. */
  public int length() {
    return complete;
  }

  public boolean isEmpty() {
    return complete == 0;
  }

  public boolean isFull() {
    return complete >= FULL_BYTES || cramped;
  }

  /** Whether the client may be waiting for what is here, which must then not wait for more. */
  public boolean isUrgent() {
    return urgent;
  }

  public void markUrgent() {
    urgent = complete > 0;
  }

  /** Hands over what has been gathered, for the caller to send. */
  public ByteBuffer take() {
    ByteBuffer taken = out.truncate(complete).take(complete >= FULL_BYTES && !urgent && !cramped);
    complete = 0;
    urgent = false;
    cramped = false;
    memory.close();
    return taken;
  }

  // Opening

  public void authentication(Authentication step, String data) {
    begin('R').writeInt(step.code);
    out.writeUtf8(data);
    end();
  }

  /** Tells a client that asked for more that it gets version 3.0 with no extension. */
  public void negotiateVersion(List<String> refusedExtensions) {
    begin('v').writeInt(Opening.MAJOR_VERSION << 16).writeInt(refusedExtensions.size());
    refusedExtensions.forEach(this::text);
    end();
  }

  public void backendKey(int processId, int secret) {
    begin('K').writeInt(processId).writeInt(secret);
    end();
  }

  // Any time

  public void signal(Signal signal) {
    begin(signal.type);
    end();
  }

  public void parameterStatus(String name, String value) {
    begin('S');
    text(name);
    text(value);
    end();
  }

  public void readyForQuery(char status) {
    begin('Z').writeByte(status);
    end();
    markUrgent();
  }

  public void notification(Notification notification) {
    begin('A').writeInt(notification.senderId());
    text(notification.channel());
    // The protocol has no field for a position, and a stock client needs it to resume.
    long position = notification.position();
    reserveFor(notification.payloadLength());
    text(position == 0 ? notification.payload() : position + " " + notification.payload());
    end();
  }

  public void notice(Notice notice) {
    report('N', notice.level().name(), notice.report());
  }

  public void error(BelfryException failure) {
    failure("ERROR", failure);
  }

  /** An error after which the connection ends. */
  public void fatal(BelfryException failure) {
    failure("FATAL", failure);
  }

  // Results

  public void parameterDescription(List<WireType> types) {
    begin('t').writeShort(types.size());
    types.forEach(type -> out.writeInt(type.oid()));
    end();
  }

  public void rowDescription(List<Heading> headings, Formats formats) {
    begin('T').writeShort(headings.size());
    for (int i = 0; i < headings.size(); i++) {
      Heading heading = headings.get(i);
      text(heading.name());
      out.writeInt(0).writeShort(0); // No table and no column number.
      out.writeInt(heading.type().oid()).writeShort(heading.type().size());
      out.writeInt(heading.modifier()).writeShort(formats.isBinary(i) ? 1 : 0);
    }
    end();
  }

  public void dataRow(
      List<ResultColumn> columns,
      Formats formats,
      IntFunction<@Nullable Object> row,
      TextContext context) {
    begin('D').writeShort(columns.size());
    for (int i = 0; i < columns.size(); i++) {
      Object value = row.apply(i);
      SqlType type = columns.get(i).type();
      if (value == null) {
        out.writeInt(NULL_LENGTH);
      } else if (formats.isBinary(i)) {
        binary(type, value);
      } else {
        counted(type.format(value, context).getBytes(UTF_8));
      }
    }
    end();
  }

  public void commandComplete(String tag) {
    begin('C');
    text(tag);
    end();
  }

  public void copyResponse(boolean in, boolean binary, int columns) {
    int format = binary ? 1 : 0;
    begin(in ? 'G' : 'H').writeByte(format).writeShort(columns);
    for (int i = 0; i < columns; i++) {
      out.writeShort(format);
    }
    end();
  }

  public void copyData(byte[] data) {
    begin('d');
    reserveFor(data.length);
    out.writeBytes(data);
    end();
  }

  private void binary(SqlType type, Object value) {
    if (type == Types.INT4) { // the usual integers need no array
      out.writeInt(Integer.BYTES).writeInt((Integer) value);
    } else if (type == Types.INT8) {
      out.writeInt(Long.BYTES).writeLong((Long) value);
    } else {
      counted(type.encode(value));
    }
  }

  private void counted(byte[] value) {
    reserveFor(value.length);
    out.writeInt(value.length).writeBytes(value);
  }

  /** Fails if a field would take the buffer well past full, and the budget has no room for that. */
  private void reserveFor(int fieldBytes) {
    long length = (long) out.length() + fieldBytes;
    boolean large = length > 2 * FULL_BYTES || fieldBytes > 2 * UNRESERVED_BYTES;
    if (large && length > memory.bytes()) {
      memory.resize(2 * length); // A buffer at most doubles when it grows.
    }
  }

  private void failure(String severity, BelfryException failure) {
    report('E', severity, failure);
    markUrgent();
  }

  private void report(char type, String severity, BelfryException report) {
    begin(type);
    field('S', severity);
    field('V', severity);
    field('C', report.code());
    field('M', report.getMessage());
    report.position().ifPresent(position -> field('P', Integer.toString(position)));
    for (BelfryException.Field field : BelfryException.Field.values()) {
      report.field(field).ifPresent(value -> field(letterOf(field), value));
    }
    out.writeByte(0);
    end();
  }

  private static char letterOf(BelfryException.Field field) {
    return switch (field) {
      case DETAIL -> 'D';
      case HINT -> 'H';
      case CONTEXT -> 'W';
      case SCHEMA -> 's';
      case TABLE -> 't';
      case COLUMN -> 'c';
      case DATA_TYPE -> 'd';
      case CONSTRAINT -> 'n';
    };
  }

  private void field(char name, String value) {
    out.writeByte(name);
    text(Ascii.truncate(value, MAX_MESSAGE_CHARS, "..."));
  }

  /** Java can publish and name with U+0000, which here would end the text early. */
  private void text(String text) {
    out.writeUtf8(text.replace('\0', '\uFFFD'));
    out.writeByte(0);
  }

  private ReplyBuffer begin(char type) {
    return out.truncate(complete).writeByte(type).writeInt(0);
  }

  private void end() {
    out.setInt(complete + 1, out.length() - complete - 1);
    complete = out.length();
    if (complete > UNRESERVED_BYTES && complete > memory.bytes()) {
      long missing = out.capacity() - memory.bytes();
      if (!memory.tryGrow(missing)) {
        memory.overdraw(missing);
        cramped = true;
      }
    }
  }
}
