package dev.belfry.sql.bits;

import com.google.common.base.Strings;
import dev.belfry.api.BelfryException;
import dev.belfry.sql.spi.error.SqlError;
import dev.belfry.sql.spi.type.KeyForm;
import dev.belfry.sql.spi.type.SqlType;
import dev.belfry.sql.spi.type.TextContext;
import dev.belfry.sql.spi.type.Types;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** {@code bit(n)} and {@code bit varying(n)}. */
final class BitsType extends SqlType {
  static final BitsType FIXED = new BitsType("bit", 1560, 1561);
  static final BitsType VARYING = new BitsType("varbit", 1562, 1563);

  private BitsType(String name, int oid, int arrayOid) {
    super(name, Bits.class, oid, arrayOid);
  }

  @Override
  public SqlType base() {
    return FIXED;
  }

  /** Binary digits, or after an {@code x} hexadecimal ones. */
  @Override
  public Object parse(String text, TextContext context) {
    boolean isHex = text.startsWith("x") || text.startsWith("X");
    String given = isHex || text.startsWith("b") || text.startsWith("B") ? text.substring(1) : text;
    if (!given
        .chars()
        .allMatch(digit -> isHex ? HexFormat.isHexDigit(digit) : (digit == '0' || digit == '1'))) {
      throw invalid(text);
    }
    Bits.checkLength(isHex ? 4L * given.length() : given.length());
    StringBuilder digits = new StringBuilder();
    given
        .chars()
        .forEach(digit -> digits.append(
            Integer.toBinaryString(HexFormat.fromHexDigit(digit) | 16), isHex ? 1 : 4, 5));
    return Bits.of(digits.toString());
  }

  @Override
  public String format(Object value, TextContext context) {
    return ((Bits) value).digits();
  }

  @Override
  protected Object decode(ByteBuffer in) {
    int length = in.getInt();
    if (length < 0 || (length + 7L) / Byte.SIZE != in.remaining()) {
      throw malformed();
    }
    Bits.checkLength(length);
    StringBuilder digits = new StringBuilder();
    while (in.hasRemaining()) {
      digits.append(Integer.toBinaryString((in.get() & 0xFF) | 0x100), 1, 9);
    }
    return Bits.of(digits.substring(0, length));
  }

  @Override
  public byte[] encode(Object value) {
    String digits = ((Bits) value).digits();
    ByteBuffer out = ByteBuffer.allocate(Integer.BYTES + (digits.length() + 7) / Byte.SIZE)
        .putInt(digits.length());
    for (int at = 0; at < digits.length(); at += Byte.SIZE) {
      out.put((byte) Integer.parseInt(
          Strings.padEnd(
              digits.substring(at, Math.min(at + Byte.SIZE, digits.length())), Byte.SIZE, '0'),
          2));
    }
    return out.array();
  }

  @Override
  public Optional<Comparator<Object>> order() {
    return Optional.of(Comparator.comparing(value -> ((Bits) value).digits()));
  }

  @Override
  public int hash(Object value) {
    return ((Bits) value).digits().hashCode();
  }

  @Override
  public Optional<KeyForm> keyForm() {
    return Optional.of((value, key) -> key.text(((Bits) value).digits()));
  }

  /** A length is limited as a varchar's is. */
  @Override
  public int modifier(List<String> written) {
    var unused = Types.VARCHAR.modifier(written);
    return Integer.parseInt(written.get(0));
  }

  @Override
  public Object fit(Object value, int length) {
    Bits bits = (Bits) value;
    return this == VARYING && bits.length() <= length ? bits : bits.resized(length);
  }

  @Override
  public Object assign(Object value, int length) {
    int given = ((Bits) value).length();
    if (this == FIXED ? given != length : given > length) {
      throw new BelfryException(
          this == FIXED ? "22026" : SqlError.TEXT_TOO_LONG.code(),
          given + " bits do not suit type " + spelling(length));
    }
    return value;
  }

  @Override
  public String spelling(int length) {
    return (this == FIXED ? "bit" : "bit varying")
        + (length == NO_MODIFIER ? "" : "(" + length + ")");
  }

  @Override
  public long heapBytes(Object value) {
    return 2L * OBJECT_BYTES + ((Bits) value).length();
  }

  @Override
  public long heapBytesOfForm(int length) {
    return 2L * OBJECT_BYTES + 2L * Byte.SIZE * length;
  }
}
