/**
 * What watches the engine: commit times, the status of other components, and the JMX beans.
 *
 * <p>Only {@code LatencyHistogram} is on a commit's path, and it takes no lock. Its pace is updated
 * by racing threads, which is harmless because each sample carries the weight that it was drawn
 * with. A {@code StatusSource} is foreign code, and is called with no lock held.
 */
@NullMarked
package dev.belfry.engine.monitor;

import org.jspecify.annotations.NullMarked;
