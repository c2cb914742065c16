package dev.belfry.pgwire.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.api.BelfryException;
import dev.belfry.api.Notification;
import dev.belfry.sql.type.SqlType;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.time.ZoneId;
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

  private static final int FIRST_BYTES = 512;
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

  private final ByteBufAllocator allocator;
  private ByteBuf out = Unpooled.EMPTY_BUFFER;

  /** The length of the complete messages. */
  private int complete;

  private boolean urgent;

  public Replies(ByteBufAllocator allocator) {
    this.allocator = allocator;
  }

  public boolean isEmpty() {
    return complete == 0;
  }

  public boolean isFull() {
    return complete >= FULL_BYTES;
  }

  /** Whether the client may be waiting for what is here, which must then not wait for more. */
  public boolean isUrgent() {
    return urgent;
  }

  public void markUrgent() {
    urgent = complete > 0;
  }

  /** Hands over what has been gathered, for the caller to send or release. */
  public ByteBuf take() {
    ByteBuf taken = out.writerIndex(complete);
    out = Unpooled.EMPTY_BUFFER;
    complete = 0;
    urgent = false;
    return taken;
  }

  // Opening

  public void authentication(Authentication step, String data) {
    begin('R').writeInt(step.code);
    ByteBufUtil.writeUtf8(out, data);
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
    text(position == 0 ? notification.payload() : position + " " + notification.payload());
    end();
  }

  public void warning(String message) {
    report('N', "WARNING", "01000", message);
    out.writeByte(0);
    end();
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
      out.writeInt(0).writeShort(0); // No table and no column number: there is no catalog to ask.
      out.writeInt(heading.type().oid()).writeShort(heading.type().size());
      out.writeInt(heading.modifier()).writeShort(formats.isBinary(i) ? 1 : 0);
    }
    end();
  }

  public void dataRow(
      List<Heading> headings, Formats formats, IntFunction<@Nullable Object> row, ZoneId zone) {
    begin('D').writeShort(headings.size());
    for (int i = 0; i < headings.size(); i++) {
      Object value = row.apply(i);
      SqlType type = headings.get(i).type().carrier();
      if (value == null) {
        out.writeInt(NULL_LENGTH);
      } else if (formats.isBinary(i)) {
        binary(type, value);
      } else {
        counted(type.format(value, zone).getBytes(UTF_8));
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
    begin('d').writeBytes(data);
    end();
  }

  private void binary(SqlType type, Object value) {
    switch (type) {
      case INT2 -> out.writeInt(Short.BYTES).writeShort((Short) value);
      case INT4 -> out.writeInt(Integer.BYTES).writeInt((Integer) value);
      case INT8 -> out.writeInt(Long.BYTES).writeLong((Long) value);
      default -> counted(type.encode(value));
    }
  }

  private void counted(byte[] value) {
    out.writeInt(value.length).writeBytes(value);
  }

  private void failure(String severity, BelfryException failure) {
    report('E', severity, failure.code(), failure.getMessage());
    failure.position().ifPresent(position -> field('P', Integer.toString(position)));
    failure.constraint().ifPresent(constraint -> field('n', constraint));
    out.writeByte(0);
    end();
    markUrgent();
  }

  private void report(char type, String severity, String code, String message) {
    begin(type);
    field('S', severity);
    field('V', severity);
    field('C', code);
    field('M', message);
  }

  private void field(char name, String value) {
    out.writeByte(name);
    text(value);
  }

  /** Java can publish and name with U+0000, which here would end the text early. */
  private void text(String text) {
    ByteBufUtil.writeUtf8(out, text.replace('\0', '\uFFFD'));
    out.writeByte(0);
  }

  private ByteBuf begin(char type) {
    if (out.capacity() == 0) {
      out = allocator.ioBuffer(FIRST_BYTES);
    }
    return out.writerIndex(complete).writeByte(type).writeInt(0);
  }

  private void end() {
    out.setInt(complete + 1, out.writerIndex() - complete - 1);
    complete = out.writerIndex();
  }
}
