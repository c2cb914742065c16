/**
 * One contender's turn in process. A JVM runs all the workloads of one turn, so that the rows are
 * loaded once and no contender's profile shapes the code that is compiled for another.
 */
@NullMarked
package dev.belfry.compare.embedded;

import org.jspecify.annotations.NullMarked;
