package dev.belfry.sql.session;

import org.jspecify.annotations.Nullable;

/** A query, and the values that make it the statement which a client has sent. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record FilledQuery(Query query, @Nullable Object[] values) {}
