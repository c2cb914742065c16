/**
 * Makes the engine a member of a cluster, if the {@code log} slot says so. The commit package of
 * storage argues why members agree on their data; this is about what sessions see.
 *
 * <h2>Why it is safe</h2>
 *
 * <ul>
 *   <li><b>A transaction belongs to one leadership, or to none.</b> It takes that before its first
 *       read. Without one it can only read, even if this member is elected meanwhile. With one, it
 *       began after every earlier commit had been applied here, and its commit is refused once that
 *       leadership is over. So locks, serial orders and sequences, which are only in this member's
 *       memory, are never relied on across a change of leader.
 *   <li><b>A deposed leader gives no stale answer.</b> Each call on such a transaction first has
 *       the leadership confirmed. A session with a login, or with advisory locks, ends with its
 *       leadership, so that it cannot slip into reading a follower's data without knowing.
 *   <li><b>A listener misses nothing in silence.</b> Every member publishes every commit, in order,
 *       after its rows. The exceptions are a copy that replaces the data, which ends all sessions,
 *       and a queue that cannot take a commit, which ends those who listen.
 * </ul>
 */
@NullMarked
package dev.belfry.engine.cluster;

import org.jspecify.annotations.NullMarked;
