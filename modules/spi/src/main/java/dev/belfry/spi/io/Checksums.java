package dev.belfry.spi.io;

import java.util.zip.CRC32C;

/** The checksum of Belfry's files. Thread-safe. */
public final class Checksums {
  private Checksums() {}

  /** The CRC-32C of a range. Throws {@link IndexOutOfBoundsException} if it is not in the array. */
  public static int of(byte[] bytes, int offset, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, offset, length);
    return (int) crc.getValue();
  }
}
