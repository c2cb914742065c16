/**
 * Keeps the results of live queries current. A commit only leaves its keys with the engine's
 * {@link dev.belfry.api.ChangeTracker}. One {@code Router} thread per database makes rows of them,
 * finds the subscriptions that they concern, and hands those to their sessions'
 * {@code SessionClient}s, with the snapshot that the rows lead to. A worker then takes a client's
 * subscriptions through their {@link dev.belfry.sql.live.step.Program}s on that snapshot.
 *
 * <p><b>Why each result is exact.</b> The tracker's takes cut the commits into runs without gap or
 * overlap. All the {@code Work} of one run reaches a client in one hold of its monitor, together
 * with the run's snapshot, and a worker takes all of a client's work and its newest snapshot in
 * another. So what a subscription is given is every change that concerns it, between the snapshot
 * that it saw last and the one that it reads now. A later snapshot than that of its own last change
 * is as good, since nothing in between concerned it.
 *
 * <p><b>Starting.</b> What concerns a subscription is known only once it is compiled, and a
 * function may turn out to read further tables. It then sends its <i>watches</i> to the router. The
 * router enters them before its next take, and with that take's snapshot orders a reload. Each work
 * names the watches that it was routed by, and a subscription passes over any that names others
 * than those it sent last. So it never relies on changes from a time in which it was not watching.
 *
 * <p><b>Falling back.</b> A subscription holds its result, so it can always run its query again and
 * send the difference. It does so whenever the changes are not all known, are too many to keep, or
 * make a step fail. That also bounds what waits for a slow worker.
 *
 * <p><b>Definitions and rights.</b> A program is checked against the snapshot, the roles and the
 * extensions before each use, and has the extensions leased only during that. When any of them
 * changes, the router gives every subscription a work that has no rows, so an idle one ends
 * promptly too, and lets go of an old bundle's classes.
 *
 * <p><b>Threads.</b> The index is the router's alone. A subscription's state is its client's, which
 * is on one worker at a time. So a slow query delays only its own session: {@code Workers} adds a
 * thread when others wait behind it. Nothing that a committing thread calls here waits. Monitors
 * are taken in this order: the session's, the client's, that of {@code Routers}, the tracker's. No
 * query runs and no receiver is called under any of them.
 */
@NullMarked
package dev.belfry.sql.live;

import org.jspecify.annotations.NullMarked;
