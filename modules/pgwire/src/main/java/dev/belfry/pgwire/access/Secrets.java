package dev.belfry.pgwire.access;

import java.security.SecureRandom;
import java.util.Base64;

/** Values that cannot be guessed. */
public final class Secrets {
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final int TEXT_BYTES = 18;

  private Secrets() {}

  public static int number() {
    return RANDOM.nextInt();
  }

  static byte[] bytes(int length) {
    byte[] bytes = new byte[length];
    RANDOM.nextBytes(bytes);
    return bytes;
  }

  /** 144 bits, in characters that need no quoting in a URL, a shell or a SCRAM message. */
  public static String text() {
    return Base64.getUrlEncoder().encodeToString(bytes(TEXT_BYTES));
  }
}
