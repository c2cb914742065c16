package dev.belfry.api;

import org.osgi.annotation.versioning.ProviderType;

/**
 * Room in the data directory for work that outgrows its memory. It is deleted when it is closed,
 * when its session ends, and after a crash at the next start. Thread-safe.
 */
@ProviderType
public interface TemporaryFile extends AutoCloseable {
  /**
   * Writes all {@code length} bytes. Fails with {@link SqlState#CONFIGURED_LIMIT_EXCEEDED} if all
   * such files together would pass {@code belfry.temp_file_limit}, or with
   * {@link SqlState#DISK_FULL}.
   */
  void write(long position, byte[] source, int offset, int length);

  /** Reads exactly {@code length} bytes that were written before. */
  void read(long position, byte[] target, int offset, int length);

  /** Deletes it. May be called again. */
  @Override
  void close();
}
