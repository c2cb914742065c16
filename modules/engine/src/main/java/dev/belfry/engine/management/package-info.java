/** What operators see and do, and what the engine does for them unasked. */
@NullMarked
package dev.belfry.engine.management;

import org.jspecify.annotations.NullMarked;
