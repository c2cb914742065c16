/** Sorts tree entries by key in bounded memory, for bulk loads and index builds. */
@NullMarked
package dev.belfry.engine.sort;

import org.jspecify.annotations.NullMarked;
