package dev.belfry.protocol.message;

/** Which of some values are binary and which text. One code stands for all; none means text. */
public final class Formats {
  public static final Formats TEXT = new Formats(new boolean[0]);
  public static final Formats BINARY = new Formats(new boolean[] {true});

  private final boolean[] binary;

  private Formats(boolean[] binary) {
    this.binary = binary;
  }

  static Formats read(Fields in) {
    int count = in.count(Short.BYTES);
    if (count == 0) {
      return TEXT;
    }
    boolean[] binary = new boolean[count];
    for (int i = 0; i < count; i++) {
      int code = in.int16();
      if (code > 1) {
        throw Refusal.BAD_PARAMETER.because("unsupported format code: " + code);
      }
      binary[i] = code == 1;
    }
    return new Formats(binary);
  }

  /** Checks that these can be the formats of so many values. */
  public void checkFits(int values, String noun) {
    if (binary.length > 1 && binary.length != values) {
      throw Refusal.PROTOCOL_VIOLATION.because(
          "bind message has %d formats for %d %s".formatted(binary.length, values, noun));
    }
  }

  public boolean isBinary(int position) {
    return binary.length > 0 && binary[binary.length == 1 ? 0 : position];
  }
}
