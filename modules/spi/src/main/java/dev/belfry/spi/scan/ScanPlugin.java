package dev.belfry.spi.scan;

import dev.belfry.spi.Plugin;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A candidate for the {@code scan} slot. Any thread may call it. What it throws fails that scan
 * alone.
 */
@ConsumerType
public interface ScanPlugin extends Plugin {
  /** The coordinator of one parallel scan. */
  Coordinator coordinate(ScanWork work);
}
