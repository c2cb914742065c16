/** Forwards the arrivals and departures of extensions under OSGi. */
@NullMarked
package dev.belfry.sql.osgi;

import org.jspecify.annotations.NullMarked;
