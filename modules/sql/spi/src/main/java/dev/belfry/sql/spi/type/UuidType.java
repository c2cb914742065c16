package dev.belfry.sql.spi.type;

import dev.belfry.api.Type;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.UUID;
import java.util.regex.Pattern;

/** {@code uuid}. */
final class UuidType extends StoredType {
  private static final Pattern DIGITS = Pattern.compile("(?:\\p{XDigit}{4}-?){7}\\p{XDigit}{4}");

  UuidType() {
    super("uuid", Type.UUID, 2950, 2951, "uuid");
  }

  @Override
  public int size() {
    return 2 * Long.BYTES;
  }

  @Override
  public Object parse(String text, TextContext context) {
    boolean braced = text.length() > 1 && text.startsWith("{") && text.endsWith("}");
    String digits = braced ? text.substring(1, text.length() - 1) : text;
    if (!DIGITS.matcher(digits).matches()) {
      throw invalid(text);
    }
    String hex = digits.replace("-", "");
    return new UUID(
        HexFormat.fromHexDigitsToLong(hex, 0, 16), HexFormat.fromHexDigitsToLong(hex, 16, 32));
  }

  @Override
  protected Object decode(ByteBuffer in) {
    return new UUID(in.getLong(), in.getLong());
  }

  @Override
  public byte[] encode(Object value) {
    UUID id = (UUID) value;
    return ByteBuffer.allocate(size())
        .putLong(id.getMostSignificantBits())
        .putLong(id.getLeastSignificantBits())
        .array();
  }

  /** Java compares the halves as signed numbers. */
  @Override
  int compare(Object first, Object second) {
    UUID a = (UUID) first;
    UUID b = (UUID) second;
    int high = Long.compareUnsigned(a.getMostSignificantBits(), b.getMostSignificantBits());
    return high != 0
        ? high
        : Long.compareUnsigned(a.getLeastSignificantBits(), b.getLeastSignificantBits());
  }
}
