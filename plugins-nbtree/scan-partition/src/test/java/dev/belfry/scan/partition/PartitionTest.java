package dev.belfry.scan.partition;

import dev.belfry.spi.scan.ScanPlugin;
import dev.belfry.testkit.ScanContract;

class PartitionTest extends ScanContract {
  @Override
  protected ScanPlugin plugin() {
    return new PartitionScanPlugin();
  }
}
