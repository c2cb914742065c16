/**
 * SQL's types, with PostgreSQL's text and binary forms of their values. It is exported to the
 * gateway, the shell and the console alone, and no release promises these types.
 */
@Export(attribute = "x-friends:='dev.belfry.console,dev.belfry.pgwire,dev.belfry.shell'")
@Version("1.0.0")
@NullMarked
package dev.belfry.sql.type;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
