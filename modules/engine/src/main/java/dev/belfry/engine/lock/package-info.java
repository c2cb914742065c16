/**
 * Locks on names, rows and unique keys, which only writers take.
 *
 * <p>One mutex guards the whole table. It is held for a hash look-up and never across a wait or
 * I/O, and it gives deadlock detection an exact graph to search. A cycle can only be closed by a
 * new wait, because a grant adds edges only towards an owner that is running. So each request
 * searches once, before it sleeps, and the request that would close a cycle is the one that fails.
 * The search costs one step per holder of the locks that it passes, however many wait for them.
 *
 * <p>An <i>observer</i> waits for a key's change to end, and takes nothing. That is how an insert
 * learns that its key is taken without queueing behind those who have only locked that row.
 */
@NullMarked
package dev.belfry.engine.lock;

import org.jspecify.annotations.NullMarked;
