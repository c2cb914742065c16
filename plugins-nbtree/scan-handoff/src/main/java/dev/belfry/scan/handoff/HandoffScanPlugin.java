package dev.belfry.scan.handoff;

import dev.belfry.spi.ProvidesPlugin;
import dev.belfry.spi.scan.Coordinator;
import dev.belfry.spi.scan.ScanPlugin;
import dev.belfry.spi.scan.ScanWork;
import org.osgi.service.component.annotations.Component;

/** The {@code handoff} coordinator: workers pass one position among themselves, leaf by leaf. */
@Component(service = ScanPlugin.class)
@ProvidesPlugin(slot = "scan", name = "handoff")
public final class HandoffScanPlugin implements ScanPlugin {
  /** A few microseconds: longer than a step to a cached leaf takes, and shorter than parking. */
  private static final int SPINS = 256;

  /** Called by the service loader or by OSGi. */
  public HandoffScanPlugin() {}

  @Override
  public String name() {
    return "handoff";
  }

  @Override
  public Coordinator coordinate(ScanWork work) {
    return new SharedPosition(SPINS);
  }
}
