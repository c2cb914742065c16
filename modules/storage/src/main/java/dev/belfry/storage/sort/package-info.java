/**
 * Sorts tree entries by key in bounded memory, for bulk loads and index builds.
 *
 * <p>A sort and a build each share their work with one
 * {@link dev.belfry.storage.sort.BackgroundWorker}. No data is ever in both threads' hands: the
 * caller gives up a full run or block by submitting a task, and takes it back only after waiting
 * for that task. An assistant takes no lock of the engine's and runs no user code, so that wait
 * ends, and closing waits too before anything is freed. A task's failure skips those after it, and
 * is thrown by the wait that precedes any result.
 */
@Export(attribute = "x-friends:=dev.belfry.engine")
@Version("1.0.0")
@NullMarked
package dev.belfry.storage.sort;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
