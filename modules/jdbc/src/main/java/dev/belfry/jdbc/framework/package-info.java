/**
 * Tells the frameworks that choose a driver by its URL about this one. Only such a framework loads
 * its class here, so none of them is a dependency.
 */
@NullMarked
package dev.belfry.jdbc.framework;

import org.jspecify.annotations.NullMarked;
