package dev.belfry.scan;

import dev.belfry.spi.scan.ScanPlugin;

/**
 * A parallel scan's hold on the plugin in the {@code scan} slot. A serial scan takes none.
 *
 * @param plugin the plugin
 * @param release runs once, on the thread that ends the scan, after the plugin's last call
 */
public record ScanLease(ScanPlugin plugin, Runnable release) {}
