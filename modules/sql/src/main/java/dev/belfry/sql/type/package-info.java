/** SQL's types, with PostgreSQL's text and binary forms of their values. */
@Export
@Version("1.0.0")
@NullMarked
package dev.belfry.sql.type;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
