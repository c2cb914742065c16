/**
 * A long run of every kind of work at once, which looks for losses and leaks. The data is bounded
 * and the load is paced, so whatever keeps growing is a leak. No call may fail, and none is
 * retried.
 */
@NullMarked
package dev.belfry.benchmarks.soak;

import org.jspecify.annotations.NullMarked;
