/**
 * A transaction's uncommitted writes, and the view that lays them over a committed tree. Staged
 * entries are immutable, so a savepoint or a running scan keeps its state by keeping a reference,
 * and scan workers read them without locks. Changes too many for the heap lie in trees of their
 * own, which are laid over it as layers.
 */
@Export(attribute = "x-friends:=dev.belfry.engine")
@Version("1.0.0")
@NullMarked
package dev.belfry.storage.stage;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
