/** A registry plugin that wakes the interested listeners and advances the others. */
@NullMarked
package dev.belfry.registry.direct;

import org.jspecify.annotations.NullMarked;
