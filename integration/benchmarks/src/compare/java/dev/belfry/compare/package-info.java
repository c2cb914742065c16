/**
 * Runs Belfry and its peers in turn, and reports how they compare. Nothing is measured in this JVM:
 * each turn is a process that checks its answers and prints a line {@code WORKLOAD VALUE} for each
 * result.
 */
@NullMarked
package dev.belfry.compare;

import org.jspecify.annotations.NullMarked;
