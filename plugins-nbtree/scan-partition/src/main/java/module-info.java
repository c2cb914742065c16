/** A scan plugin that cuts the key space into morsels, which workers take from a counter. */
module dev.belfry.scan.partition {
  requires dev.belfry.spi;
  requires static org.jspecify;
  requires static org.osgi.service.component.annotations;

  provides dev.belfry.spi.scan.ScanPlugin with
      dev.belfry.scan.partition.PartitionScanPlugin;
}
