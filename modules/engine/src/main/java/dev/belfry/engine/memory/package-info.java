/**
 * The one memory budget.
 *
 * <p>A {@link dev.belfry.engine.memory.HeapBudget} is one counter. Each session has a
 * {@link dev.belfry.engine.memory.MemoryAccount}, which adds up its reservations and charges the
 * counter in steps. How full an account may make the budget depends on its size, so whoever fills
 * the budget is refused while there is still room for everybody smaller.
 *
 * <p>An account's monitor guards its sums and is never held while a cache evicts, so a cache may
 * reserve under its own lock.
 */
@NullMarked
package dev.belfry.engine.memory;

import org.jspecify.annotations.NullMarked;
