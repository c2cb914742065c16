/** Who may connect, and how they prove it: SCRAM-SHA-256, TLS and the first user. */
@NullMarked
package dev.belfry.pgwire.access;

import org.jspecify.annotations.NullMarked;
