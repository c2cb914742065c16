package dev.belfry.spi.scan;

import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The scan that is to be divided. For the thread that calls {@link ScanPlugin#coordinate}, and only
 * during that call. A page that cannot be read is a {@link dev.belfry.api.BelfryException}.
 */
@ProviderType
public interface ScanWork {
  /** How many participants will join. Any but one of them may never get a thread. */
  int participants();

  /** Whether rows are delivered in the order of their {@linkplain Participant#unit units}. */
  boolean isOrdered();

  /** How many leaves' rows a participant may produce before the caller takes any. */
  int outputLeaves();

  /** About how many leaves lie between the scan's two ends. */
  long leaves();

  /**
   * At most {@code parts - 1} leaf boundaries, in the scan's direction, that cut it into about
   * equal parts. Reads no leaf.
   */
  List<Position> split(int parts);
}
