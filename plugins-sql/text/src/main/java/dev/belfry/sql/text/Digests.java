package dev.belfry.sql.text;

import static dev.belfry.sql.spi.Volatility.IMMUTABLE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.sql.spi.CallContext;
import dev.belfry.sql.spi.SqlFunction;
import dev.belfry.sql.spi.SqlTraits;
import dev.belfry.sql.spi.error.SqlError;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/** Hashes and checksums. */
@SqlTraits(volatility = IMMUTABLE, quick = true)
final class Digests {
  private Digests() {}

  @SqlFunction
  static String md5(String text, CallContext context) {
    context.reserve(3L * text.length());
    return md5(text.getBytes(UTF_8));
  }

  @SqlFunction
  static String md5(byte[] bytes) {
    return HexFormat.of().formatHex(digest("MD5", bytes));
  }

  @SqlFunction
  static byte[] sha224(byte[] bytes) {
    return digest("SHA-224", bytes);
  }

  @SqlFunction
  static byte[] sha256(byte[] bytes) {
    return digest("SHA-256", bytes);
  }

  @SqlFunction
  static byte[] sha384(byte[] bytes) {
    return digest("SHA-384", bytes);
  }

  @SqlFunction
  static byte[] sha512(byte[] bytes) {
    return digest("SHA-512", bytes);
  }

  @SqlFunction
  static long crc32(byte[] bytes) {
    return checksum(new CRC32(), bytes);
  }

  @SqlFunction
  static long crc32c(byte[] bytes) {
    return checksum(new CRC32C(), bytes);
  }

  private static long checksum(Checksum sum, byte[] bytes) {
    sum.update(bytes);
    return sum.getValue();
  }

  private static byte[] digest(String algorithm, byte[] bytes) {
    try {
      return MessageDigest.getInstance(algorithm).digest(bytes);
    } catch (NoSuchAlgorithmException e) {
      throw SqlError.NOT_SUPPORTED.because("this JVM does not have " + algorithm);
    }
  }
}
