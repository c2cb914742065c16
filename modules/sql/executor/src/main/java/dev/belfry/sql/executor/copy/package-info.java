/** COPY's text, CSV and binary formats. */
@Export(attribute = "x-friends:='dev.belfry.sql'")
@Version("1.0.0")
@NullMarked
package dev.belfry.sql.executor.copy;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
