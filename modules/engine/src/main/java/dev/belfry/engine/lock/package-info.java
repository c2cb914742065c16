/**
 * Locks on names, rows and unique keys, which only writers take.
 *
 * <p>One mutex guards the whole table. It is held for a hash look-up and never across a wait or
 * I/O, and it gives deadlock detection an exact graph to search. A cycle can only be closed by a
 * new wait, because a grant adds edges only towards an owner that is running. So each request
 * searches once, before it sleeps, and the request that would close a cycle is the one that fails.
 */
@NullMarked
package dev.belfry.engine.lock;

import org.jspecify.annotations.NullMarked;
