/** Offers the driver as a service. */
@NullMarked
package dev.belfry.jdbc.osgi;

import org.jspecify.annotations.NullMarked;
