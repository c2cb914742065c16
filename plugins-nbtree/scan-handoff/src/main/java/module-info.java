/** A scan plugin whose workers hand one position to each other, leaf by leaf. */
module dev.belfry.scan.handoff {
  requires dev.belfry.spi;
  requires static org.jspecify;
  requires static org.osgi.service.component.annotations;

  provides dev.belfry.spi.scan.ScanPlugin with
      dev.belfry.scan.handoff.HandoffScanPlugin;
}
