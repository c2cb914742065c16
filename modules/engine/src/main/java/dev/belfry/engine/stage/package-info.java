/**
 * A transaction's uncommitted writes, and the view that lays them over a committed tree. Staged
 * entries are immutable, so a savepoint or a running scan keeps its state by keeping a reference,
 * and scan workers read them without locks.
 */
@NullMarked
package dev.belfry.engine.stage;

import org.jspecify.annotations.NullMarked;
