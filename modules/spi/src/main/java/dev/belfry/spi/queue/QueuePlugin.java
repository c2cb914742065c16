package dev.belfry.spi.queue;

import dev.belfry.api.Settings;
import dev.belfry.spi.Plugin;
import dev.belfry.spi.io.Directory;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A candidate for the {@code queue} slot. Any thread may call it. If it throws during a swap, the
 * old queue keeps serving.
 */
@ConsumerType
public interface QueuePlugin extends Plugin {
  /**
   * Creates an empty queue.
   *
   * @param directory an empty directory that is the queue's alone, deleted after it closes
   * @param start its tail and head, a multiple of {@link ByteQueue#PAGE_BYTES}
   */
  ByteQueue create(Directory directory, Settings settings, long start);
}
