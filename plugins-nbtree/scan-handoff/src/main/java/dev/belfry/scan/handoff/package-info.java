/**
 * Divides a scan leaf by leaf, as PostgreSQL does. The participants share one position. Whoever
 * <em>seizes</em> it goes to the next leaf, <em>releases</em> the position with that leaf's sibling
 * link, and only then reads the leaf. One that finds the next match to be far off
 * <em>schedules</em> a descent, which any participant may then make.
 *
 * <p><b>Each leaf is read once.</b> Only the holder moves the position, and only onward. A descent
 * is scheduled only if no leaf has been handed out since the scheduler's, so its target is beyond
 * all of them.
 *
 * <p><b>Nobody waits for long.</b> A participant waits only for a holder, which releases within the
 * same call and needs no one's help; if it throws instead, the engine stops the scan. A scheduled
 * descent has no holder. Waiting for one could last for ever, because everyone who might make it
 * can be idle with a full output that only the waiter would empty. So a participant that meets one
 * notes it, leaves the scan unfinished, and comes back to make the descent itself.
 */
@NullMarked
package dev.belfry.scan.handoff;

import org.jspecify.annotations.NullMarked;
