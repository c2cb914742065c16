package dev.belfry.protocol.message;

import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;
import dev.belfry.sql.spi.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** The messages of an authenticated client that have fields. An empty name is the unnamed one. */
public final class Request {
  private Request() {}

  /** The one text of a Query or a CopyFail. */
  public static String text(Frame frame) {
    Fields in = new Fields(frame);
    return in.end(in.text());
  }

  /** Makes a prepared statement. A type of 0 is left to be inferred. */
  public record Parse(String statement, String sql, List<Integer> typeOids) {
    public static Parse decode(Frame frame) {
      Fields in = new Fields(frame);
      String statement = in.text();
      String sql = in.text();
      List<Integer> typeOids = new ArrayList<>();
      for (int left = in.count(Integer.BYTES); left > 0; left--) {
        typeOids.add(in.int32());
      }
      return in.end(new Parse(statement, sql, typeOids));
    }
  }

  /** Runs a portal, for all its rows if {@code rowLimit} is not positive. */
  public record Execute(String portal, int rowLimit) {
    public static Execute decode(Frame frame) {
      Fields in = new Fields(frame);
      return in.end(new Execute(in.text(), in.int32()));
    }
  }

  /** What a Describe or a Close is about. */
  public record Target(boolean isPortal, String name) {
    public static Target decode(Frame frame) {
      Fields in = new Fields(frame);
      int kind = in.int8();
      if (kind != 'P' && kind != 'S') {
        throw Refusal.PROTOCOL_VIOLATION.because("invalid Describe or Close subtype " + kind);
      }
      return in.end(new Target(kind == 'P', in.text()));
    }
  }

  /** Makes a portal. Its values stay in the frame until their types are known. */
  public static final class Bind {
    private static final int NULL_LENGTH = -1;

    public final String portal;
    public final String statement;
    public final Formats resultFormats;
    private final Formats formats;
    private final byte[] body;
    private final int[] offsets;
    private final int[] lengths;

    public Bind(Frame frame) {
      Fields in = new Fields(frame);
      body = frame.body();
      portal = in.text();
      statement = in.text();
      formats = Formats.read(in);
      offsets = new int[in.count(Integer.BYTES)];
      lengths = new int[offsets.length];
      formats.checkFits(offsets.length, "parameters");
      for (int i = 0; i < offsets.length; i++) {
        lengths[i] = in.int32();
        offsets[i] = lengths[i] == NULL_LENGTH ? 0 : in.skip(lengths[i]);
      }
      resultFormats = in.end(Formats.read(in));
    }

    /** The heap that {@link #values} may take. */
    public long heapBytes(List<WireType> types) {
      long bytes = 0;
      for (int i = 0; i < Math.min(lengths.length, types.size()); i++) {
        bytes += types.get(i).carrier().heapBytesOfForm(Math.max(0, lengths[i]));
      }
      return bytes;
    }

    /**
     * The parameters' values. A numeric can be far larger than its form, so {@code admit} is told
     * of what each takes beyond {@link #heapBytes}; if it says no, the result is null.
     */
    public @Nullable Object @Nullable [] values(
        List<WireType> types, TextContext context, LongPredicate admit) {
      if (types.size() != offsets.length) {
        throw Refusal.PROTOCOL_VIOLATION.because(
            "bind message supplies %d parameters, but prepared statement \"%s\" requires %d"
                .formatted(offsets.length, statement, types.size()));
      }
      @Nullable Object[] values = new Object[offsets.length];
      for (int i = 0; i < values.length; i++) {
        if (lengths[i] != NULL_LENGTH) {
          WireType type = types.get(i);
          Object value = formats.isBinary(i)
              ? type.decode(body, offsets[i], lengths[i])
              : type.carrier().parse(body, offsets[i], lengths[i], context);
          values[i] = value;
          SqlType carrier = type.carrier();
          if (carrier.element().orElse(carrier) == Types.NUMERIC
              && !admit.test(
                  Math.max(0, carrier.heapBytes(value) - carrier.heapBytesOfForm(lengths[i])))) {
            return null;
          }
        }
      }
      return values;
    }
  }
}
