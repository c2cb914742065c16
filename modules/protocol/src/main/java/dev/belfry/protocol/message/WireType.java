package dev.belfry.protocol.message;

import dev.belfry.sql.session.SqlSession;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.Types;

/**
 * A type as the client knows it.
 *
 * @param carrier the type that reads and prints its values
 */
public record WireType(int oid, int size, SqlType carrier) {
  public static WireType of(SqlType type) {
    return new WireType(type.oid(), type.size(), type);
  }

  /** The type that a client has declared for a parameter. */
  public static WireType declared(int oid) {
    if (oid == 0) {
      return new WireType(0, -2, Types.UNKNOWN);
    }
    return of(SqlSession.parameterType(oid)
        .filter(type -> type.category() != SqlType.Category.PSEUDO
            || type == Types.UNKNOWN
            || type == Types.VOID)
        .orElseThrow(() -> Refusal.NOT_SUPPORTED.because("a parameter of the type with OID "
            + Integer.toUnsignedString(oid) + " is not supported")));
  }

  Object decode(byte[] bytes, int offset, int length) {
    return carrier.decode(bytes, offset, length);
  }
}
