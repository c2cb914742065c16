package dev.belfry.scan.partition;

import dev.belfry.spi.ProvidesPlugin;
import dev.belfry.spi.scan.Coordinator;
import dev.belfry.spi.scan.ScanPlugin;
import dev.belfry.spi.scan.ScanWork;
import org.osgi.service.component.annotations.Component;

/** The {@code partition} coordinator: workers take ranges of keys from a counter. */
@Component(service = ScanPlugin.class)
@ProvidesPlugin(slot = "scan", name = "partition")
public final class PartitionScanPlugin implements ScanPlugin {
  /** Enough that workers finish together although matches are spread unevenly. */
  private static final int MORSELS_PER_PARTICIPANT = 24;

  /** Cutting a morsel and descending to it cost about as much as reading two leaves. */
  private static final int MIN_LEAVES = 32;

  /** Bounds the separators that are held, and the time before the first row. */
  private static final int MAX_MORSELS = 16_384;

  /** Called by the service loader or by OSGi. */
  public PartitionScanPlugin() {}

  @Override
  public String name() {
    return "partition";
  }

  @Override
  public Coordinator coordinate(ScanWork work) {
    long leaves = work.leaves();
    long each = Math.min(MORSELS_PER_PARTICIPANT, 1 + leaves / work.participants() / MIN_LEAVES);
    long morsels = each * work.participants();
    if (work.isOrdered()) { // a worker can run ahead only by as much as its output holds
      morsels = Math.max(morsels, leaves / Math.max(1, work.outputLeaves() / 2));
    }
    return new Morsels(work.split((int) Math.min(morsels, MAX_MORSELS)));
  }
}
