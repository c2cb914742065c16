/** Measurements of Belfry and its peers. They run on the class path. */
@NullMarked
package dev.belfry.benchmarks;

import org.jspecify.annotations.NullMarked;
