/** The bytes of protocol 3.0: how a stream divides into messages, and what each one holds. */
@NullMarked
package dev.belfry.pgwire.message;

import org.jspecify.annotations.NullMarked;
