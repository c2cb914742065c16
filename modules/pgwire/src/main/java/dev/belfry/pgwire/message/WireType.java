package dev.belfry.pgwire.message;

import dev.belfry.sql.session.SqlSession;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

/**
 * A type as the client knows it. Besides Belfry's own there are a few that drivers and catalog
 * queries use, whose values one of Belfry's can carry.
 */
public record WireType(int oid, int size, SqlType carrier) {
  public static final WireType CHAR = new WireType(18, 1, Types.TEXT);
  public static final WireType NAME = new WireType(19, 64, Types.TEXT);
  public static final WireType OID = new WireType(26, 4, Types.INT4);
  public static final WireType OID_ARRAY =
      new WireType(1028, -1, Types.INT4.array().orElseThrow());

  private static final WireType FLOAT4 = new WireType(700, 4, Types.FLOAT8);
  private static final WireType PADDED_CHAR = new WireType(1042, -1, Types.VARCHAR);
  private static final List<WireType> CARRIED =
      List.of(new WireType(0, -2, Types.UNKNOWN), CHAR, NAME, OID, OID_ARRAY, FLOAT4, PADDED_CHAR);

  /** A binary array's third field, after its dimensions and flags, is its elements' type. */
  private static final int ELEMENT_TYPE_OFFSET = 8;

  public static WireType of(SqlType type) {
    return new WireType(type.oid(), type.size(), type);
  }

  /** The type that a client has declared for a parameter. */
  public static WireType declared(int oid) {
    for (WireType carried : CARRIED) {
      if (carried.oid == oid) {
        return carried;
      }
    }
    return of(SqlSession.parameterType(oid)
        .filter(type -> type.category() != SqlType.Category.PSEUDO
            || type == Types.UNKNOWN
            || type == Types.VOID)
        .orElseThrow(() -> Refusal.NOT_SUPPORTED.because("a parameter of the type with OID "
            + Integer.toUnsignedString(oid) + " is not supported")));
  }

  Object decode(byte[] bytes, int offset, int length) {
    if (oid == FLOAT4.oid) {
      if (length != Float.BYTES) {
        throw Refusal.BAD_BINARY.because("a binary real has 4 bytes, not " + length);
      }
      return (double) ByteBuffer.wrap(bytes).getFloat(offset);
    }
    if (oid == OID_ARRAY.oid && length >= ELEMENT_TYPE_OFFSET + Integer.BYTES) {
      byte[] retyped = Arrays.copyOfRange(bytes, offset, offset + length);
      ByteBuffer.wrap(retyped).putInt(ELEMENT_TYPE_OFFSET, Types.INT4.oid());
      return carrier.decode(retyped, 0, length);
    }
    return carrier.decode(bytes, offset, length);
  }
}
