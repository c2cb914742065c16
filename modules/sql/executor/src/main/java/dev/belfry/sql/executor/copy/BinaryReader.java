package dev.belfry.sql.executor.copy;

import dev.belfry.sql.spi.error.SqlError;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Reads COPY's binary format: a header, then per row a count (2) and fields with lengths (4). */
final class BinaryReader implements RecordReader {
  private static final byte[] SIGNATURE = CopyFormat.signature();
  private static final int HEADER_BYTES = SIGNATURE.length + 2 * Integer.BYTES;

  private boolean started;
  private boolean ended;

  @Override
  public int read(byte[] bytes, int start, int end, boolean last, Sink sink) {
    if (ended) {
      throw SqlError.BAD_COPY_DATA.because("data follows the end marker");
    }
    int next = started ? readRow(bytes, start, end, sink) : readHeader(bytes, start, end);
    if (next == INCOMPLETE && last) {
      throw SqlError.BAD_COPY_DATA.because("the data ends in the middle of a row");
    }
    return next;
  }

  private int readHeader(byte[] bytes, int start, int end) {
    if (end - start < HEADER_BYTES) {
      return INCOMPLETE;
    }
    int extension = ByteBuffer.wrap(bytes).getInt(start + HEADER_BYTES - Integer.BYTES);
    if (extension < 0
        || !Arrays.equals(bytes, start, start + SIGNATURE.length, SIGNATURE, 0, SIGNATURE.length)) {
      throw SqlError.BAD_COPY_DATA.because("the data does not start like binary COPY");
    }
    if (ByteBuffer.wrap(bytes).getShort(start + SIGNATURE.length) != 0) {
      throw SqlError.BAD_COPY_DATA.because(
          "the header has flags for a format that is not supported");
    }
    started = extension <= end - start - HEADER_BYTES;
    return started ? start + HEADER_BYTES + extension : INCOMPLETE;
  }

  private int readRow(byte[] bytes, int start, int end, Sink sink) {
    ByteBuffer in = ByteBuffer.wrap(bytes, start, end - start);
    if (in.remaining() < Short.BYTES) {
      return INCOMPLETE;
    }
    int fields = in.getShort();
    ended = fields == -1;
    if (!ended) {
      if (!holdsFields(in.duplicate(), fields)) {
        return INCOMPLETE;
      }
      for (int i = 0; i < fields; i++) {
        int length = in.getInt();
        if (length < -1) {
          throw SqlError.BAD_COPY_DATA.because("a field has a length of " + length);
        } else if (length == -1) {
          sink.nullField();
        } else {
          sink.field(bytes, in.position(), length);
          in.position(in.position() + length);
        }
      }
      sink.endRecord();
    }
    return in.position();
  }

  private static boolean holdsFields(ByteBuffer in, int fields) {
    for (int i = 0; i < fields; i++) {
      if (in.remaining() < Integer.BYTES) {
        return false;
      }
      int length = Math.max(0, in.getInt());
      if (length > in.remaining()) {
        return false;
      }
      in.position(in.position() + length);
    }
    return true;
  }
}
