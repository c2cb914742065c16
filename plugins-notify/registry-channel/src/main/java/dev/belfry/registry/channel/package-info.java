/** A registry plugin whose commits visit only the listeners that they concern. */
@NullMarked
package dev.belfry.registry.channel;

import org.jspecify.annotations.NullMarked;
