/** The extension pgcrypto: digests, HMAC and random bytes. */
@NullMarked
package dev.belfry.sql.crypto;

import org.jspecify.annotations.NullMarked;
