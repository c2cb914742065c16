/**
 * Runs scans. Start at {@link dev.belfry.scan.Scanner}.
 *
 * <p>A {@code ScanPlan} turns conditions into sets of key forms and residual tests. Each worker has
 * a {@code Worker}: its {@code Walker} goes from leaf to leaf as its {@code Odometer} directs, and
 * the matches of a leaf pass through the residual tests as one batch, to the cursor or into totals.
 * A serial scan is one worker on the caller's thread. In a parallel one, the plugin decides who
 * reads which leaf, and an {@code Exchange} gives the workers threads and carries their batches. A
 * {@code SparseList} of whole keys takes the place of both the odometer and the plugin.
 *
 * <p><b>Why no row is lost or repeated.</b> Trees do not change. Everything that the odometer
 * yields is a cut between keys, computed from one key or separator alone, with no match between the
 * two. So a target may be stale, or come from another worker, and still be safe. Leaves are read in
 * the scan's direction only, and a descent is asked for only when the target is beyond the leaf's
 * edge. A sparse list's keys are distinct and in the scan's order, and a counter gives each batch
 * of them to one worker, as a unit that ends even if it finds no row.
 *
 * <p><b>Why no scan hangs.</b> A pool thread waits only inside the plugin, for a participant that
 * is running and needs nobody's help. It never waits for room: a worker whose output is full is
 * left idle. The caller may run any idle worker itself, and waits only while every worker that
 * could give it a batch is running. The worker that owes the next batch in order has an empty
 * output, and so always has room. Hence the caller can finish alone, however busy the pool is.
 *
 * <p><b>Why the trees outlive their readers.</b> A worker is marked as running, under the
 * exchange's lock, before it touches a tree, and closes its leaf cursors before it is unmarked.
 * Closing forbids new marks and waits for the last one to go.
 */
@Export(attribute = "x-friends:=dev.belfry.engine")
@Version("1.0.0")
@NullMarked
package dev.belfry.scan;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
