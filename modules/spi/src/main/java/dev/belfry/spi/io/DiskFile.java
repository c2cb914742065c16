package dev.belfry.spi.io;

import java.io.Closeable;
import java.io.IOException;
import org.osgi.annotation.versioning.ProviderType;

/** An open file, with the guarantees listed at {@link Directory}. Thread-safe. */
@ProviderType
public interface DiskFile extends Closeable {
  /** Where this is, for messages. */
  String location();

  /** The length in bytes. */
  long size() throws IOException;

  /** Reads exactly {@code length} bytes, or fails with {@link java.io.EOFException}. */
  void read(long position, byte[] target, int offset, int length) throws IOException;

  /** Writes all {@code length} bytes. A gap before {@code position} reads as zeros. */
  void write(long position, byte[] source, int offset, int length) throws IOException;

  /** Cuts the file to {@code size}, if it is longer. */
  void truncate(long size) throws IOException;

  /** Makes every finished write and the file's length last. */
  void flush() throws IOException;
}
