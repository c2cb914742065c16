package dev.belfry.sql.spi.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import dev.belfry.api.Loader;
import dev.belfry.api.Type;
import dev.belfry.sql.spi.error.SqlError;
import java.nio.ByteBuffer;

/** {@code text}. */
class TextType extends StoredType {
  TextType(String name, int oid, int arrayOid, String spelling) {
    super(name, Type.TEXT, oid, arrayOid, spelling);
  }

  @Override
  public Category category() {
    return Category.STRING;
  }

  @Override
  public boolean isPreferred() {
    return base() == this;
  }

  @Override
  public Object parse(String text, TextContext context) {
    return text;
  }

  @Override
  boolean loadUsual(
      byte[] bytes, int start, int end, Loader.Draft row, int position, TextContext context) {
    for (int at = start; at < end; at++) {
      if (bytes[at] == 0) {
        return false;
      }
    }
    row.setUtf8(position, bytes, start, end - start);
    return true;
  }

  @Override
  @SuppressWarnings("ByteBufferBackingArray") // SqlType wraps a whole array
  protected Object decode(ByteBuffer in) {
    String text = decodeUtf8(in.array(), in.position(), in.remaining());
    in.position(in.limit());
    return text;
  }

  @Override
  public byte[] encode(Object value) {
    return ((String) value).getBytes(UTF_8);
  }

  /**
   * By code point. UTF-16 puts surrogates below some other characters; UTF-8 puts them above all.
   */
  @Override
  int compare(Object first, Object second) {
    String left = (String) first;
    String right = (String) second;
    int shared = Math.min(left.length(), right.length());
    for (int i = 0; i < shared; i++) {
      char a = left.charAt(i);
      char b = right.charAt(i);
      if (a != b) {
        int bySurrogate = Boolean.compare(Character.isSurrogate(a), Character.isSurrogate(b));
        return bySurrogate != 0 ? bySurrogate : a - b;
      }
    }
    return left.length() - right.length();
  }

  @Override
  public long heapBytes(Object value) {
    return heapBytesOfForm(((String) value).length());
  }

  static String decodeUtf8(byte[] bytes, int offset, int length) {
    boolean ascii = true;
    for (int i = offset; i < offset + length; i++) {
      if (bytes[i] <= 0) {
        if (bytes[i] == 0) {
          throw SqlError.BAD_CHARACTER.because("text cannot hold a zero byte");
        }
        ascii = false;
      }
    }
    if (!ascii && !Utf8.isWellFormed(bytes, offset, length)) {
      throw SqlError.BAD_CHARACTER.because("the text is not valid UTF-8");
    }
    return new String(bytes, offset, length, UTF_8);
  }
}
