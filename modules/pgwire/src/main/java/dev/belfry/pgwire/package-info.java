/** Serves a Belfry to PostgreSQL's clients. Start at {@link dev.belfry.pgwire.Gateway}. */
@Export
@Version("1.0.0")
@NullMarked
package dev.belfry.pgwire;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
