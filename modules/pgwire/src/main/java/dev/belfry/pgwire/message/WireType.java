package dev.belfry.pgwire.message;

import dev.belfry.sql.type.SqlType;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A type as the client knows it. Besides Belfry's own there are a few that drivers and catalog
 * queries use, whose values one of Belfry's can carry.
 */
public record WireType(int oid, int size, SqlType carrier) {
  public static final WireType CHAR = new WireType(18, 1, SqlType.TEXT);
  public static final WireType NAME = new WireType(19, 64, SqlType.TEXT);
  public static final WireType OID = new WireType(26, 4, SqlType.INT4);
  public static final WireType OID_ARRAY = new WireType(1028, -1, SqlType.INT4_ARRAY);

  private static final WireType FLOAT4 = new WireType(700, 4, SqlType.FLOAT8);
  private static final WireType PADDED_CHAR = new WireType(1042, -1, SqlType.VARCHAR);
  private static final Map<Integer, WireType> BY_OID = byOid();

  /** A binary array's third field, after its dimensions and flags, is its elements' type. */
  private static final int ELEMENT_TYPE_OFFSET = 8;

  public static WireType of(SqlType type) {
    return new WireType(type.oid(), type.size(), type);
  }

  /** The type that a client has declared for a parameter. */
  public static WireType declared(int oid) {
    WireType type = BY_OID.get(oid);
    if (type == null) {
      throw Refusal.NOT_SUPPORTED.because("a parameter of the type with OID "
          + Integer.toUnsignedString(oid) + " is not supported");
    }
    return type;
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
      ByteBuffer.wrap(retyped).putInt(ELEMENT_TYPE_OFFSET, SqlType.INT4.oid());
      return carrier.decode(retyped, 0, length);
    }
    return carrier.decode(bytes, offset, length);
  }

  private static Map<Integer, WireType> byOid() {
    Map<Integer, WireType> types = new HashMap<>();
    types.put(0, of(SqlType.UNKNOWN));
    for (SqlType type : SqlType.values()) {
      types.put(type.oid(), of(type));
    }
    for (WireType type : List.of(CHAR, NAME, OID, OID_ARRAY, FLOAT4, PADDED_CHAR)) {
      types.put(type.oid, type);
    }
    return Map.copyOf(types);
  }
}
