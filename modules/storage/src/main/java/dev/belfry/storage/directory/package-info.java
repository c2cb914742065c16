/**
 * The data directory: who holds it, what it contains, and the manifest that says which parts count.
 */
@Export(attribute = "x-friends:=dev.belfry.engine")
@Version("1.0.0")
@NullMarked
package dev.belfry.storage.directory;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
