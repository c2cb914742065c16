/** Times whole queries over JDBC, on servers that are already running on this machine. */
@NullMarked
package dev.belfry.benchmarks.queries;

import org.jspecify.annotations.NullMarked;
