/** The bytes of protocol 3.0: how a stream divides into messages, and what each one holds. */
@Export(attribute = "x-friends:='dev.belfry.jdbc,dev.belfry.pgwire'")
@Version("1.0.0")
@NullMarked
package dev.belfry.protocol.message;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
