/** Who may log in. It is exported to the gateway, the shell and the console alone. */
@Export(attribute = "x-friends:='dev.belfry.console,dev.belfry.pgwire,dev.belfry.shell'")
@Version("1.0.0")
@NullMarked
package dev.belfry.sql.user;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
