/**
 * Slots, in which one plugin replaces another while work goes on.
 *
 * <h2>Why a swap is safe</h2>
 *
 * Each running instance has one counter of leases, with a gate bit in the same word. A caller adds
 * one and looks at the bit in a single atomic step, so once the bit is set and the count is zero,
 * nobody is inside and nobody can enter. An instance is stopped only after it has been replaced and
 * its last lease has ended, so even a caller that outstays a forced swap never meets a stopped one.
 *
 * <p>A swap runs on a thread of its own, watched by the thread that asked for it. The worker opens
 * and closes the gate only after checking, under the slot's monitor, that the watcher has not given
 * up; and once the worker has begun to switch over, the watcher can no longer give up. So a plugin
 * that hangs is left behind with its thread, and can change nothing if it wakes later.
 *
 * <p>Two stores cannot share their files, so the index slot has an {@code ExclusiveLifecycle}: its
 * old instance is stopped under those who outstay the drain, and they get a retryable error.
 *
 * <p>Lock order: the slot's swap lock, then its monitor. No plugin code runs under the monitor.
 */
@Export(attribute = "x-friends:='dev.belfry.engine,dev.belfry.notify,dev.belfry.storage'")
@Version("1.0.0")
@NullMarked
package dev.belfry.slots;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
