package dev.belfry.sql.syntax;

/** GENERATED ... AS IDENTITY. */
public record Identity(boolean always, SequenceOptions options) {}
