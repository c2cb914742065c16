package dev.belfry.sql.spi.type;

import dev.belfry.api.CustomType;

/**
 * What a type that a database defines is known by.
 *
 * @param spelling its name as a statement must write it
 * @param definedBy the OID of the object that defines it
 * @param revision see {@link CustomType#revision}
 */
public record TypeIdentity(
    String name, String spelling, int oid, int arrayOid, long definedBy, int revision) {}
